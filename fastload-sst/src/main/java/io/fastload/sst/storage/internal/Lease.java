package io.fastload.sst.storage.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.fastload.sst.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A lock on HDFS or S3. The lock's folder holds numbered files, and whoever created the highest holds the lock while it keeps
 * rewriting it. Taking over means creating the next number, which only one run can do. Only the storage's clock counts.
 */
public final class Lease implements Storage.Lock {
    public static final Duration TERM = Duration.ofSeconds(60);

    /** When a file was written, by the storage's clock. */
    public interface Clock {
        Optional<Instant> written(String name) throws IOException;
    }

    private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
    private static final byte[] HELD = "held".getBytes(US_ASCII);
    private static final byte[] RELEASED = "released".getBytes(US_ASCII);
    private static final int RENEWALS_PER_TERM = 6;

    private final Storage storage;
    private final String folder;
    private final String number;
    private final ScheduledExecutorService renewer = Executors.newSingleThreadScheduledExecutor(
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("lease").build());

    @SuppressWarnings("FutureReturnValueIgnored") // The renewal handles its own failures.
    private Lease(Storage storage, String folder, String number, Duration term) {
        this.storage = storage;
        this.folder = folder;
        this.number = number;
        long period = term.toMillis() / RENEWALS_PER_TERM;
        renewer.scheduleWithFixedDelay(this::renew, period, period, TimeUnit.MILLISECONDS);
    }

    public static Optional<Closeable> tryAcquire(Storage storage, Clock clock, String folder, Duration term)
            throws IOException {
        List<String> holders = holders(storage, folder);
        if (!holders.isEmpty() && isRenewed(storage, clock, folder, folder + "/" + Iterables.getLast(holders), term)) {
            return Optional.empty();
        }
        String next = String.format(Locale.ROOT, "%012d", Long.parseLong(Iterables.getLast(holders, "0")) + 1);
        if (!storage.publish(folder + "/" + next, HELD)
                || !next.equals(Iterables.getLast(holders(storage, folder), ""))) {
            return Optional.empty();
        }
        for (String earlier : holders) {
            storage.delete(folder + "/" + earlier);
        }
        return Optional.of(new Lease(storage, folder, next, term));
    }

    /** A lease that has run out is still held until another run takes it over. */
    @Override
    public boolean isHeld() throws IOException {
        return number.equals(Iterables.getLast(holders(storage, folder), ""));
    }

    private static List<String> holders(Storage storage, String folder) throws IOException {
        return storage.list(folder).stream()
                .filter(name -> name.matches("\\d{12}"))
                .toList();
    }

    private static boolean isRenewed(Storage storage, Clock clock, String folder, String file, Duration term)
            throws IOException {
        if (Arrays.equals(storage.read(file).orElse(HELD), RELEASED)) {
            return false;
        }
        storage.replace(folder + "/.clock", HELD);
        Instant now = clock.written(folder + "/.clock").orElseThrow();
        return clock.written(file).orElse(now).plus(term).isAfter(now);
    }

    private synchronized void renew() {
        try {
            if (!renewer.isShutdown() && isHeld()) {
                storage.replace(folder + "/" + number, HELD);
            }
        } catch (IOException e) {
            LOG.warn("Cannot renew the lease {}", folder, e);
        }
    }

    @Override
    public synchronized void close() throws IOException {
        renewer.shutdown();
        if (isHeld()) {
            storage.replace(folder + "/" + number, RELEASED);
        }
    }
}
