package io.fastload.sst.repository.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import io.fastload.sst.storage.Storage;
import io.fastload.sst.storage.internal.SoundFiles;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Makes a backup's jobs, topics, schedules and records equal the source's. Claims and locks belong to running processes, and stay out. */
final class ShelfCopy {
    private static final List<String> SMALL =
            List.of("jobs", "topics", "schedules", "queue", "requests", "alerts", "collectors", "hours", "rollouts");
    /** In these, only the latest files of a folder still change. */
    private static final List<String> HISTORIES = List.of("runs", "run-logs", "loads");

    private static final int STILL_CHANGING = 20;

    private final Storage source;
    private final Storage target;

    ShelfCopy(Storage source, Storage target) {
        this.source = source;
        this.target = target;
    }

    static void put(Storage target, String name, byte[] content) throws IOException {
        if (!Arrays.equals(target.read(name).orElse(null), content)) {
            target.replace(name, content);
        }
    }

    void run() throws IOException {
        for (String folder : SMALL) {
            copy(folder, Integer.MAX_VALUE);
        }
        for (String folder : HISTORIES) {
            copy(folder, STILL_CHANGING);
        }
    }

    /** @param compared how many of the last files that the backup has are read again */
    private void copy(String folder, int compared) throws IOException {
        List<String> had = target.list(folder);
        Set<String> settled = Set.copyOf(had.subList(0, Math.max(0, had.size() - compared)));
        List<String> names = source.list(folder);
        for (String name : names) {
            String path = folder + "/" + name;
            if (!name.contains(".")) {
                copy(path, compared);
            } else if (name.endsWith(".json") && !settled.contains(name)) {
                Optional<byte[]> json = source.read(path);
                // A sound copy is worth more than a damaged original.
                if (json.isPresent()
                        && SoundFiles.problemOf(json.get(), path, JsonNode.class)
                                .isEmpty()) {
                    put(target, path, json.get());
                }
            }
        }
        for (String gone : Sets.difference(Set.copyOf(had), Set.copyOf(names))) {
            target.delete(folder + "/" + gone);
        }
    }
}
