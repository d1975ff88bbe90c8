package io.fastload.internal.sources.lake.iceberg;

import io.fastload.mr.source.DetourException;
import io.fastload.mr.source.SourceFiles;
import io.fastload.mr.source.internal.lake.LakeCatalog;
import io.fastload.mr.source.internal.lake.LakeFormat;
import io.fastload.mr.source.internal.lake.LakeTable;
import io.fastload.rules.RuleException;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.jspecify.annotations.Nullable;

/** Finds an Iceberg table's current metadata file. Files are always read through Hadoop, with the site's own keys. */
public final class IcebergReader implements LakeFormat.Reader {
    private static final Pattern METADATA = Pattern.compile("(v?)(\\d{1,18})(?=\\D).*\\.metadata\\.json(\\.gz)?");

    @Override
    public LakeFormat format() {
        return LakeFormat.ICEBERG;
    }

    @Override
    public LakeTable open(String location, @Nullable String snapshot, Configuration configuration) throws IOException {
        String metadata =
                location.matches("(?s).*\\.metadata\\.json(\\.gz)?") ? location : newestIn(location, configuration);
        try {
            return new IcebergTable(
                    new BaseTable(new StaticTableOperations(metadata, new HadoopFileIO(configuration)), location),
                    snapshot,
                    configuration);
        } catch (IllegalArgumentException | UnsupportedOperationException e) {
            // The library names the version or the type that it does not know.
            throw DetourException.export("Iceberg's library cannot read " + SourceFiles.show(metadata) + ": "
                    + FastLoadException.describe(e));
        }
    }

    @Override
    public LakeCatalog catalogAt(URI url, Map<String, String> given) {
        return new RestCatalog(url, given);
    }

    /** A table that has no catalog commits by giving a file the next number, so the highest is the current one. */
    private static String newestIn(String folder, Configuration configuration) throws IOException {
        Path records = new Path(folder, "metadata");
        FileSystem fileSystem = records.getFileSystem(configuration);
        if (!fileSystem.exists(records)) {
            throw new FastLoadException(
                    Fault.NOT_READY,
                    "there is no Iceberg table at " + SourceFiles.show(folder)
                            + ". For a Delta table, use source.delta");
        }
        Matcher newest = Arrays.stream(fileSystem.listStatus(records))
                .map(file -> METADATA.matcher(file.getPath().getName()))
                .filter(Matcher::matches)
                .max(Comparator.comparingLong(name -> Long.parseLong(name.group(2))))
                .orElseThrow(() -> new FastLoadException(
                        Fault.NOT_READY, "there is no Iceberg table at " + SourceFiles.show(folder)));
        String file = new Path(records, newest.group()).toString();
        if (newest.group(1).isEmpty()) {
            throw RuleException.at(
                    "source.iceberg",
                    SourceFiles.show(folder)
                            + " belongs to a catalog, and only that knows which of its metadata files was committed."
                            + " Name the table as CATALOG.DATABASE.TABLE, or name one file, such as "
                            + SourceFiles.show(file));
        }
        return file;
    }
}
