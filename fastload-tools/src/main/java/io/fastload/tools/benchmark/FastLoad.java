package io.fastload.tools.benchmark;

import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.read.VersionReader;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.storage.LocalStorage;
import io.fastload.tools.benchmark.data.Content;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * The whole submit with default settings, from the launcher's start until the version is live.
 *
 * @param job the job file, without its table
 */
record FastLoad(String name, Path launcher, String job, Content expected, String javaOptions) implements Contender {
    @Override
    public List<String> prepare(Path output) throws IOException {
        Path file = Files.writeString(output.resolve("job.yaml"), "table: passenger\n" + job);
        return List.of(
                "env",
                "FASTLOAD_OPTS=" + javaOptions,
                launcher.toString(),
                "submit",
                file.toString(),
                "--home",
                output.toString(),
                "--json");
    }

    /** The files that the node's link leads to, as their manifest has them. */
    @Override
    public void check(Path output) throws IOException {
        Repository repository = new Repository(new LocalStorage(output.resolve("repository")));
        VersionId live = new VersionId(output.resolve("node/passenger/current")
                .toRealPath()
                .getFileName()
                .toString());
        Content content = expected.alike();
        new VersionReader(repository, repository.manifest(new TableName("passenger"), live)).forEach(entry -> {
            byte[] value = entry.value().bytes();
            content.add(entry.key(), Arrays.copyOfRange(value, 1, value.length));
        });
        content.require(expected, name);
    }

    static String source(Path input) {
        return "source: {files: '" + input.toString().replace("'", "''") + "'"
                + (input.endsWith("txt") ? ", delimiter: \"\\t\", columns: \"id bigint, features string\"" : "")
                + "}\n";
    }
}
