package io.fastload.sst.internal.store;

/** Something that not every store can do. Code asks a {@link StoreType} for these, and never for its name. */
public enum Capability {
    /** FastLoad's agent serves the keys, so no other server has them or writes them. */
    SERVED_BY_AGENT,
    /** A load can replace the whole table. */
    REPLACE,
    INDEXES,

    /** Several tables can each own some fields of the same hashes. */
    SHARED_KEYS,

    /** What goes live can also be sent elsewhere. */
    SINKS,

    SORTED_SETS,
    /** FastLoad knows every key of the table, and not only those of one load. */
    WHOLE_TABLE,
    /** A version has layers, so older data can go under newer. */
    LAYERS,
    /** Loads can wait one after another while their table is held. */
    QUEUED_LOADS,
    ROLLBACK,
    DIFF,
    /** A version can be read from the repository, with no node. */
    READ_VERSIONS,
    MOVE_SLOTS,
    REPLICAS
}
