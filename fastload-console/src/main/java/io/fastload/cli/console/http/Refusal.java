package io.fastload.cli.console.http;

import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;

/** A failure that HTTP has a better status for than that of its kind. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;

    Refusal(int status, Fault fault, String message) {
        this(status, ErrorCode.of(fault), message);
    }

    private Refusal(int status, ErrorCode code, String message) {
        super(new FastLoadException(code, message));
        this.status = status;
    }

    public static Refusal notFound(String what) {
        return new Refusal(404, ErrorCode.NOT_FOUND, "there is no " + what);
    }

    public static Refusal forbidden(String message) {
        return new Refusal(403, Fault.USAGE, message);
    }

    /** The request is for a state of things that no longer holds. */
    public static Refusal conflict(String message) {
        return new Refusal(409, Fault.USAGE, message);
    }

    int status() {
        return status;
    }
}
