package io.fastload.mr.source.files.table;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.fastload.mr.source.SourceFiles;
import io.fastload.rules.Spelling;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** An Iceberg table, whose current snapshot lists its files in manifests. */
final class IcebergFolder extends TableFolder {
    static final String MARKER = "metadata";

    private static final Pattern METADATA = Pattern.compile("v?(\\d{0,18}).*\\.metadata\\.json(\\.gz)?");
    private static final int STATUS_DELETED = 2;

    /** Only the catalog knows which of several with one number was committed, so the files must suit each. */
    private final List<Path> latest;

    private IcebergFolder(Path root, FileSystem fileSystem, List<Path> latest) {
        super("an Iceberg", root, fileSystem);
        this.latest = latest;
    }

    /** Empty if the folder called metadata is not Iceberg's. */
    static Optional<TableFolder> at(Path root, FileSystem fileSystem) throws IOException {
        NavigableMap<Long, List<Path>> versions = new TreeMap<>();
        for (FileStatus file : readable(new Path(root, MARKER), fileSystem)) {
            Matcher name = METADATA.matcher(file.getPath().getName());
            if (name.matches()) {
                versions.computeIfAbsent(Long.valueOf("0" + name.group(1)), version -> new ArrayList<>())
                        .add(file.getPath());
            }
        }
        return Optional.ofNullable(versions.lastEntry())
                .map(last -> new IcebergFolder(root, fileSystem, last.getValue()));
    }

    /** A folder of this name above the job's files may be anyone's. */
    private static List<FileStatus> readable(Path folder, FileSystem fileSystem) throws IOException {
        try {
            return List.of(fileSystem.listStatus(folder, SourceFiles::isData));
        } catch (org.apache.hadoop.security.AccessControlException | java.nio.file.AccessDeniedException e) {
            return List.of();
        }
    }

    @Override
    boolean isRecord(Path file) {
        return new Path(root, MARKER).equals(file.getParent());
    }

    @Override
    void requireCurrent(List<Path> files, Predicate<Path> asked) throws IOException {
        for (Path metadata : latest) {
            InputStream bytes = new ByteArrayInputStream(bytesOf(metadata));
            JsonNode table = JSON.readTree(metadata.getName().contains(".gz") ? new GZIPInputStream(bytes) : bytes);
            JsonNode snapshot = find(table.path("snapshots"), "snapshot-id", table.path("current-snapshot-id"));
            requireSame(files, liveFiles(snapshot, table.path("location").asText()), asked);
            Set<String> current = fieldsOf(find(table.path("schemas"), "schema-id", table.path("current-schema-id")));
            if (!current.containsAll(fieldsOf(table.path("schemas")))) {
                throw refusal("one of its columns was renamed or dropped");
            }
        }
    }

    private Set<Path> liveFiles(JsonNode snapshot, String location) throws IOException {
        List<String> manifests = new ArrayList<>();
        snapshot.path("manifests").forEach(manifest -> manifests.add(manifest.asText()));
        if (snapshot.hasNonNull("manifest-list")) {
            eachRecord(
                    fileSystem.open(here(snapshot.get("manifest-list").asText(), location)),
                    manifest -> manifests.add(String.valueOf(manifest.get("manifest_path"))));
        }
        Set<Path> live = new HashSet<>();
        for (String manifest : manifests) {
            eachRecord(fileSystem.open(here(manifest, location)), entry -> {
                if (!Objects.equals(entry.get("status"), STATUS_DELETED)
                        && entry.get("data_file") instanceof GenericRecord file) {
                    if (file.hasField("content") && !Objects.equals(file.get("content"), 0)) {
                        throw refusal("it has delete files");
                    }
                    live.add(here(String.valueOf(file.get("file_path")), location));
                }
            });
        }
        return live;
    }

    /** The table names its files by where it was written, and may have been copied since. */
    private Path here(String path, String location) {
        String written = new Path(path).toUri().getPath();
        String folder = new Path(location).toUri().getPath();
        if (!written.startsWith(folder + "/")) {
            throw refusal("it keeps " + Spelling.quote(path) + " outside its folder");
        }
        return new Path(root, new Path(null, null, written.substring(folder.length() + 1)));
    }

    private static JsonNode find(JsonNode list, String key, JsonNode value) {
        return Iterables.tryFind(list, each -> each.path(key).equals(value)).or(MissingNode.getInstance());
    }

    private static Set<String> fieldsOf(JsonNode schemas) {
        return schemas.findValues("fields").stream()
                .flatMap(Streams::stream)
                .flatMap(field -> Stream.concat(
                        Stream.of(field.path("id") + " " + field.path("name")), fieldsOf(field.path("type")).stream()))
                .collect(toSet());
    }

    @Override
    String advice() {
        return " Read it with source.iceberg";
    }
}
