package io.fastload.sst.read;

import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.TableName;
import io.fastload.sst.file.SstFile;
import io.fastload.sst.internal.row.RowSchemas;
import io.fastload.sst.repository.Repository;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/**
 * Opens a table's files in the repository, after checking each against its manifest.
 *
 * @param scratch a local folder, for files that are not on a local disk
 */
public record TableFiles(Repository repository, TableName table, Path scratch) {
    FileCursor open(SstFile file, byte[] from, RowSchemas schemas) {
        return open(file, from, schemas, Reading.WHOLE);
    }

    /** For a few keys. A local file is not read whole first, and RocksDB checks the blocks that are used. */
    FileCursor openForLookups(SstFile file, byte[] from, RowSchemas schemas) {
        return open(file, from, schemas, Reading.SOME_BLOCKS);
    }

    private enum Reading {
        WHOLE,
        SOME_BLOCKS
    }

    private FileCursor open(SstFile file, byte[] from, RowSchemas schemas, Reading reading) {
        try {
            Optional<Path> inPlace = repository.localPath(table, file);
            if (inPlace.isPresent()) {
                if (reading == Reading.WHOLE || inPlace.get().toFile().length() != file.bytes()) {
                    repository.read(table, file, null);
                }
                return new FileCursor(inPlace.get(), from, schemas);
            }
            Path copy = Files.createTempFile(scratch, "fastload-", ".sst");
            try (FileChannel out = FileChannel.open(copy, StandardOpenOption.WRITE)) {
                repository.read(table, file, out);
                return new FileCursor(copy, from, schemas);
            } finally {
                // The cursor keeps it open, so it needs no name, and nothing is left after a kill.
                Files.delete(copy);
            }
        } catch (IOException e) {
            throw FastLoadException.wrap(Fault.UNAVAILABLE, "cannot read " + file.name() + " in the repository", e);
        }
    }
}
