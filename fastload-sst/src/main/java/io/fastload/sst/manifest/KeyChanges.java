package io.fastload.sst.manifest;

/** How many of a table's own keys clients read otherwise after a load than before it. A new expiry is no change. */
public record KeyChanges(long added, long changed, long removed) {
    public static final KeyChanges NONE = new KeyChanges(0, 0, 0);

    public KeyChanges plus(KeyChanges other) {
        return new KeyChanges(added + other.added, changed + other.changed, removed + other.removed);
    }
}
