package io.fastload.cli.internal.yaml;

import io.fastload.sst.FastLoadException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The file that settings are read from, which knows their lines and words their failures. */
public interface Document {
    void remember(String setting, int line);

    /** Notes which settings a section may have. */
    void offer(String section, List<String> settings);

    /** @param line 0 for the file as a whole */
    FastLoadException wrong(String setting, int line, String problem);

    /** Where a relative path starts. Empty for a file that is in no folder. */
    Optional<Path> folder();
}
