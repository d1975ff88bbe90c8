package io.fastload.sst.internal.sink;

import com.google.common.util.concurrent.RateLimiter;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.log.SiteLog;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Writes to a sink at its rate, counts the keys, and asks the log every second whether it still may. */
final class PacedWriter implements Outstanding.Keys, Closeable {
    private static final long BETWEEN_LOOKS = TimeUnit.SECONDS.toNanos(1);

    /** Keys go out in this many bursts a second. */
    private static final int BURSTS = 20;

    private final Rejections rejections = new Rejections();
    private final Sink.Writer writer;
    private final Fence fence;
    private final Shipment.Share share;
    private final @Nullable RateLimiter limiter;
    private final long burst;
    private long nextLook = System.nanoTime();
    private long written;
    private long removed;

    PacedWriter(Sink sink, Shipment shipment, Shipment.Share share) throws IOException {
        this.share = share;
        fence = shipment.fence();
        double rate = (double) shipment.settings().rate() / share.writers();
        burst = Math.max(1, (long) (rate / BURSTS));
        limiter = rate == 0 ? null : RateLimiter.create(rate / burst);
        writer = sink.writer(shipment.target(), rejections);
    }

    @Override
    public void differs(byte[] key, @Nullable StoredValue value) throws IOException {
        if (limiter != null && (written + removed) % burst == 0) {
            writer.flush();
            limiter.acquire();
        }
        lookIfDue();
        if (value == null) {
            writer.remove(key);
            removed++;
        } else {
            writer.put(key, value);
            written++;
        }
    }

    @Override
    public void agrees() {
        lookIfDue();
    }

    private void lookIfDue() {
        if (System.nanoTime() - nextLook >= 0) {
            look();
        }
    }

    Delivery finish() throws IOException {
        writer.flush();
        look();
        return rejections.with(written, removed);
    }

    @Override
    public void close() throws IOException {
        writer.close();
    }

    private void look() {
        if (Thread.currentThread().isInterrupted()) {
            throw FastLoadException.interrupted();
        }
        SiteLog log = share.files().repository().log();
        if (written + removed == 0) {
            fence.requireAtStart(log);
        } else {
            fence.require(log);
        }
        share.heartbeat().run();
        nextLook = System.nanoTime() + BETWEEN_LOOKS;
    }
}
