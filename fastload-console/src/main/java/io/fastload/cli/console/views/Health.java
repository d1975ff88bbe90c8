package io.fastload.cli.console.views;

/** A table's state in one word. The worst comes first. */
enum Health {
    /** Clients cannot read some of its keys. */
    UNREADABLE,
    FAILED,
    LATE,
    /** Every key can be read, and a node is down or behind. */
    DEGRADED,
    RUNNING,
    WAITING,
    HELD,
    OK,
    EMPTY
}
