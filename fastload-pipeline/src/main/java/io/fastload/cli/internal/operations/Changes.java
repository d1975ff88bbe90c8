package io.fastload.cli.internal.operations;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import io.fastload.cli.terminal.EntryJson;
import io.fastload.cli.terminal.Units;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.read.VersionReader;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The keys that differ between two versions of a table, or of an index: their counts and the first few of each kind. */
public final class Changes {

    public enum Kind {
        ADDED,
        REMOVED,
        CHANGED
    }

    public record Example(
            Object key, @Nullable Object before, @Nullable Object after) {}

    private final int wanted;
    private final Map<Kind, Long> counts = new EnumMap<>(Kind.class);
    private final ListMultimap<Kind, VersionReader.Difference> examples = ArrayListMultimap.create();

    /** @param wanted how many examples of each kind */
    Changes(int wanted) {
        this.wanted = wanted;
    }

    void add(VersionReader.Difference difference) {
        Kind kind = kindOf(difference);
        if (counts.merge(kind, 1L, Long::sum) <= wanted) {
            examples.put(kind, difference.detached());
        }
    }

    public long count(Kind kind) {
        return counts.getOrDefault(kind, 0L);
    }

    public List<VersionReader.Difference> examples(Kind kind) {
        return examples.get(kind);
    }

    public Map<String, Object> json() {
        Map<String, Object> json = new LinkedHashMap<>();
        Map<String, List<Example>> shown = new LinkedHashMap<>();
        for (Kind kind : Kind.values()) {
            json.put(Units.word(kind), count(kind));
            shown.put(
                    Units.word(kind),
                    examples.get(kind).stream().map(Changes::example).toList());
        }
        json.put("examples", shown);
        return json;
    }

    public static Example example(VersionReader.Difference difference) {
        return new Example(EntryJson.of(difference.key()), json(difference.before()), json(difference.after()));
    }

    /** A collection's members are read as the result is written, which must be during the call that gave the difference. */
    static Map<String, Object> whole(VersionReader.Difference difference) {
        Map<String, Object> json = new LinkedHashMap<>(
                ImmutableMap.of("change", Units.word(kindOf(difference)), "key", EntryJson.of(difference.key())));
        if (!difference.index().isEmpty()) {
            json.put("index", difference.index());
        }
        Optional.ofNullable(difference.before()).ifPresent(value -> json.put("before", EntryJson.of(value)));
        Optional.ofNullable(difference.after()).ifPresent(value -> json.put("after", EntryJson.of(value)));
        return json;
    }

    private static Kind kindOf(VersionReader.Difference difference) {
        return difference.before() == null ? Kind.ADDED : difference.after() == null ? Kind.REMOVED : Kind.CHANGED;
    }

    private static @Nullable Object json(@Nullable StoredValue value) {
        return value == null ? null : EntryJson.of(value, VersionReader.MEMBERS_COMPARED);
    }
}
