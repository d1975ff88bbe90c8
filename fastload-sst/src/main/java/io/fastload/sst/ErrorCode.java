package io.fastload.sst;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.base.Ascii;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What kind of failure it is, whose it is, and what to do about it. Programs act on the code, and never on a message's words. */
public enum ErrorCode {
    WRONG_USAGE(
            Fault.USAGE,
            Owner.JOB,
            "Correct the job, then run it again. If the job has not changed, the source's columns may have."),
    WRONG_SITE(
            Fault.USAGE,
            Owner.CLUSTER,
            "Correct the site file on the machine that ran the job, or the job's setting that needs it."),
    NODE_UNFIT(
            Fault.USAGE,
            Owner.CLUSTER,
            "Correct what the message says of the node. fastload doctor shows when it is fit."),
    BAD_DATA(
            Fault.DATA,
            Owner.DATA,
            "Correct the file or the rows that the message names. A retry will fail alike until then."),
    BAD_ROWS(
            Fault.DATA,
            Owner.DATA,
            "Look at the bad rows below. Correct them at the source, or raise checks.max_bad_rows in the job."),
    FIELDS_CHANGED(
            Fault.DATA,
            Owner.JOB,
            "Clients may rely on these fields. Put them back, or set checks.allow_field_changes once clients are ready."),
    CHECK_FAILED(
            Fault.DATA,
            Owner.DATA,
            "Check that the source is complete and right for this date. If the data is right, switch to the refused version on the table's page."),
    OVER_QUOTA(
            Fault.DATA,
            Owner.JOB,
            "Keep fewer versions, discard some, or ask the site's administrator for a larger quota."),
    INDEX_CLASH(Fault.DATA, Owner.DATA, "Correct the rows that share the index's key, or take unique off the index."),
    DUPLICATE_KEYS(
            Fault.DATA,
            Owner.DATA,
            "Make the key unique, or let a column pick the winner with the job's duplicates setting."),
    VERSION_DAMAGED(
            Fault.DATA,
            Owner.CLUSTER,
            "A copy of the version is damaged. Check the disks that the message names, then run it again with a rebuild."),
    LOG_DAMAGED(
            Fault.DATA, Owner.CLUSTER, "Bring the log's files back from a backup, or run fastload repair. Then retry."),
    SOURCE_NOT_READY(
            Fault.NOT_READY,
            Owner.SOURCE,
            "Find out why the job that writes the source is late, and retry when it has finished. If the name is wrong, correct the job."),
    UNAVAILABLE(
            Fault.UNAVAILABLE,
            Owner.CLUSTER,
            "Check Hadoop, the repository and the nodes with fastload doctor, then retry."),
    TABLE_BUSY(Fault.UNAVAILABLE, Owner.CLUSTER, "Something else was working on the table. Retry when it has ended."),
    SOURCE_UNAVAILABLE(
            Fault.UNAVAILABLE,
            Owner.SOURCE,
            "Check that Hive and the source's file system are up, as with fastload doctor, then retry."),
    DISK_FULL(
            Fault.UNAVAILABLE,
            Owner.CLUSTER,
            "Free some disk, as with fastload gc, then retry. The cluster page shows each node's."),
    NODE_UNAVAILABLE(
            Fault.UNAVAILABLE,
            Owner.CLUSTER,
            "Bring the nodes that the message names back, then retry. The build is reused."),
    LOG_BEHIND(
            Fault.UNAVAILABLE,
            Owner.CLUSTER,
            "The repository has lost entries of its log. Bring it back, or run fastload repair. Then retry."),
    OTHER(
            Fault.OTHER,
            Owner.CLUSTER,
            "The end of the log below has the details. Retry once their cause is dealt with."),
    NOT_FOUND(Fault.OTHER, Owner.JOB, "Check the name that the message gives."),
    INTERRUPTED(
            Fault.OTHER,
            Owner.CLUSTER,
            "Its process was ended from outside, as by a restart or for want of memory. Retry it."),
    CANCELLED(Fault.OTHER, Owner.JOB, "Somebody cancelled the run. Retry it if its data is still wanted."),
    ACCESS_DENIED(
            Fault.OTHER,
            Owner.SOURCE,
            "Give the account that runs FastLoad the access that the message names, then retry."),
    OUT_OF_MEMORY(Fault.OTHER, Owner.CLUSTER, "Give Java more memory, as the message says, then retry.");

    /** Where the cause is to be mended. */
    public enum Owner {
        JOB,
        DATA,
        SOURCE,
        CLUSTER
    }

    private final Fault fault;
    private final Owner owner;
    private final String advice;

    ErrorCode(Fault fault, Owner owner, String advice) {
        this.fault = fault;
        this.owner = owner;
        this.advice = advice;
    }

    /** The code of a failure of which only the kind is known. */
    public static ErrorCode of(Fault fault) {
        return switch (fault) {
            case OTHER -> OTHER;
            case USAGE -> WRONG_USAGE;
            case DATA -> BAD_DATA;
            case NOT_READY -> SOURCE_NOT_READY;
            case UNAVAILABLE -> UNAVAILABLE;
        };
    }

    /** Null for a word that this release does not know, which a later one may have written. */
    @JsonCreator
    public static @Nullable ErrorCode named(String word) {
        return Arrays.stream(values())
                .filter(code -> code.word().equals(word))
                .findFirst()
                .orElse(null);
    }

    /** A code that another process sent or stored, or else the general one of its kind. */
    public static ErrorCode orGeneral(@Nullable ErrorCode given, Fault fault) {
        return given != null && given.fault == fault ? given : of(fault);
    }

    @JsonValue
    public String word() {
        return Ascii.toLowerCase(name());
    }

    public Fault fault() {
        return fault;
    }

    public Owner owner() {
        return owner;
    }

    public String advice() {
        return advice;
    }
}
