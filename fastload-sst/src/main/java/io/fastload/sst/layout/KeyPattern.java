package io.fastload.sst.layout;

import io.fastload.sst.TableName;

/** The keys that a table owns: those with its prefix and suffix. Only what lies between the two is stored. */
public record KeyPattern(String prefix, String suffix) {
    public static KeyPattern defaultFor(TableName table) {
        return new KeyPattern(table + ":", "");
    }

    public boolean isEveryKey() {
        return prefix.isEmpty() && suffix.isEmpty();
    }

    /** Whether some key could belong to both. */
    public boolean overlaps(KeyPattern other) {
        return (prefix.startsWith(other.prefix) || other.prefix.startsWith(prefix))
                && (suffix.endsWith(other.suffix) || other.suffix.endsWith(suffix));
    }

    @Override
    public String toString() {
        return prefix + "*" + suffix;
    }
}
