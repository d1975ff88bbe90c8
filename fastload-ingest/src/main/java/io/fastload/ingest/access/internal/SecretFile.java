package io.fastload.ingest.access.internal;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file that holds a token or a password. */
public final class SecretFile {
    private SecretFile() {}

    /** Without the white space and the byte order mark that editors add. */
    public static String read(Path file) throws IOException {
        return CharMatcher.whitespace().or(CharMatcher.is('\uFEFF')).trimFrom(Files.readString(file));
    }
}
