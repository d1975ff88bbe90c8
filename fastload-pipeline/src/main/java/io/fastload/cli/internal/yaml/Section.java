package io.fastload.cli.internal.yaml;

import io.fastload.rules.Spelling;
import io.fastload.rules.type.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A group of settings with known names, in any letter case. */
public final class Section {
    private final Setting owner;
    private final Map<String, Setting> settings = new LinkedHashMap<>();

    public Section(Setting owner, List<String> known) {
        this.owner = owner;
        owner.offer(known);
        for (Setting entry : owner.entries()) {
            if (!known.contains(Column.fold(entry.name()))) {
                throw entry.wrong(Spelling.unknown("setting", entry.name(), known));
            }
            settings.put(Column.fold(entry.name()), entry);
        }
    }

    public Optional<Setting> find(String name) {
        return Optional.ofNullable(settings.get(name));
    }

    public Setting require(String name) {
        return find(name).orElseThrow(() -> owner.lacks(name));
    }

    /** The name of the one that is given. */
    public String oneOf(String... names) {
        List<String> given =
                settings.keySet().stream().filter(List.of(names)::contains).toList();
        if (given.size() != 1) {
            throw (given.isEmpty() ? owner : require(given.get(1)))
                    .wrong(owner.label() + " needs exactly one of: " + String.join(", ", names));
        }
        return given.get(0);
    }

    /** Refuses settings that would have no effect. */
    public void forbid(String why, String... names) {
        for (String name : names) {
            if (settings.containsKey(name)) {
                throw require(name).wrong(require(name).label() + " " + why);
            }
        }
    }
}
