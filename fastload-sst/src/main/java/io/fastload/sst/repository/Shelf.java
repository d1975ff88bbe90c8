package io.fastload.sst.repository;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.sst.Json;
import io.fastload.sst.storage.Storage;
import io.fastload.sst.storage.internal.SoundFiles;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;

/** A folder of the repository that holds JSON documents of one type. Nothing that is served depends on one. */
public final class Shelf<T> {
    private static final String SUFFIX = ".json";
    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]*");

    private final Storage storage;
    private final String folder;
    private final Class<T> type;

    Shelf(Storage storage, String folder, Class<T> type) {
        this.storage = storage;
        this.folder = folder;
        this.type = type;
    }

    /** A folder inside this one. */
    public Shelf<T> under(String name) {
        return new Shelf<>(storage, inside(name), type);
    }

    /** Of its documents and folders, sorted. */
    public List<String> names() {
        return attempt("list", () -> storage.list(folder)).stream()
                .map(name -> name.endsWith(SUFFIX) ? name.substring(0, name.length() - SUFFIX.length()) : name)
                .filter(NAME.asMatchPredicate())
                .toList();
    }

    /** See {@link Storage#modified}. */
    public Optional<Instant> modified() {
        return attempt("list", () -> storage.modified(folder));
    }

    public Optional<T> read(String name) {
        String file = inside(name) + SUFFIX;
        return attempt("read", () -> storage.read(file)).map(json -> Json.readStored(json, type, storage.locate(file)));
    }

    /** As {@link #read}, but a damaged document counts as absent. */
    public Optional<T> readIfSound(String name) {
        return attempt("read", () -> SoundFiles.read(storage, inside(name) + SUFFIX, type));
    }

    /** Of any number of writers of one name, exactly one gets true. */
    @CanIgnoreReturnValue
    public boolean create(String name, T document) {
        return attempt(
                "write to", () -> storage.publish(inside(name) + SUFFIX, Json.writeEditable(requireNonNull(document))));
    }

    public void replace(String name, T document) {
        attempt("write to", () -> {
            storage.replace(inside(name) + SUFFIX, Json.writeEditable(requireNonNull(document)));
            return true;
        });
    }

    public void delete(String name) {
        attempt("delete from", () -> {
            storage.delete(inside(name) + SUFFIX);
            return true;
        });
    }

    private String inside(String name) {
        checkArgument(NAME.matcher(name).matches(), "%s is not a document's name", name);
        return folder + "/" + name;
    }

    @CanIgnoreReturnValue
    private <R> R attempt(String verb, Callable<R> action) {
        return Repository.attempt("cannot " + verb + " the repository's " + folder, action);
    }
}
