package io.fastload.sst.internal.store;

/** How a load stores its {@code hash} and {@code json} values. */
public enum RowFormat {
    /** As clients read them. */
    PRINTED,
    /** As their values alone, which a node prints. */
    TYPED
}
