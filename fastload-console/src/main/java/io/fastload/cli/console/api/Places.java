package io.fastload.cli.console.api;

import io.fastload.cli.console.http.Operation;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.util.concurrent.Semaphore;

/** Lets only so many operations of a kind go at once. A server that hangs must not take every thread of the console with it. */
final class Places {
    private final int most;
    private final String what;
    private final Semaphore free;

    /** @param what in the plural */
    Places(int most, String what) {
        this.most = most;
        this.what = what;
        free = new Semaphore(most);
    }

    Operation limit(Operation operation) {
        return call -> {
            if (!free.tryAcquire()) {
                throw new FastLoadException(
                        Fault.UNAVAILABLE,
                        "the console is busy with " + most + " other " + what + ". Try again shortly");
            }
            try {
                return operation.answer(call);
            } finally {
                free.release();
            }
        };
    }
}
