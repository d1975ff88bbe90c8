package io.fastload.mr.source.files.table;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Sets;
import io.fastload.mr.source.SourceFiles;
import io.fastload.rules.Spelling;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The folder of a table whose own records, and not the folder, say which files hold its rows. */
abstract class TableFolder {
    static final ObjectMapper JSON = new ObjectMapper();

    final Path root;
    final FileSystem fileSystem;
    private final String format;

    /** @param format with its article */
    TableFolder(String format, Path root, FileSystem fileSystem) {
        this.format = format;
        this.root = root;
        this.fileSystem = fileSystem;
    }

    /**
     * Refuses the files unless the table has every row of each.
     *
     * @param files in or under the table's folder
     * @param asked whether the job would have found a file, if it were there
     */
    abstract void requireCurrent(List<Path> files, Predicate<Path> asked) throws IOException;

    /** Whether a file in the folder is one of the table's records, and holds no rows. */
    boolean isRecord(Path file) {
        return false;
    }

    final void requireSame(List<Path> files, Set<Path> live, Predicate<Path> asked) {
        for (Path file : files) {
            if (!live.contains(file)) {
                throw refusal(nameOf(file) + " is not one of its current files");
            }
        }
        for (Path file : Sets.difference(live, Set.copyOf(files))) {
            if (asked.test(isUnder(file, root) ? file : root)) {
                throw refusal("its file " + nameOf(file) + " is not in the folder");
            }
        }
    }

    final String nameOf(Path file) {
        return Spelling.quote(
                isUnder(file, root)
                        ? file.toString().substring(root.toString().length()).replaceFirst("^/", "")
                        : file.toString());
    }

    final FastLoadException refusal(String reason) {
        return new FastLoadException(
                Fault.DATA,
                SourceFiles.show(root.toString()) + " is " + format + " table, and " + reason
                        + ". As plain files, its rows could be ones that were deleted or replaced."
                        + advice());
    }

    /** What to do after a refusal. */
    String advice() {
        return " Write the table's rows to a new folder, or read it with source.hive";
    }

    final byte[] bytesOf(Path file) throws IOException {
        try (InputStream in = fileSystem.open(file)) {
            return in.readAllBytes();
        }
    }

    static void eachRecord(InputStream avro, Consumer<GenericRecord> action) throws IOException {
        try (avro;
                DataFileStream<GenericRecord> records = new DataFileStream<>(avro, new GenericDatumReader<>())) {
            records.forEach(action);
        }
    }

    static boolean isUnder(Path file, Path folder) {
        return Stream.iterate(file, Objects::nonNull, Path::getParent).anyMatch(folder::equals);
    }
}
