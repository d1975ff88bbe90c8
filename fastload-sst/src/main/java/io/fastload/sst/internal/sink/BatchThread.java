package io.fastload.sst.internal.sink;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.fastload.sst.FastLoadException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Sends one batch while its writer fills the next. It also puts a limit on a socket's write, which has none of its own. */
public final class BatchThread implements AutoCloseable {
    public interface Batch {
        void send() throws IOException, InterruptedException;
    }

    private final ExecutorService thread = Executors.newSingleThreadExecutor(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("batches-%d")
            .build());
    private final Duration patience;
    private Future<Boolean> sent = CompletableFuture.completedFuture(true);

    public BatchThread(Duration patience) {
        this.patience = patience;
    }

    /** Waits for the batch before. */
    public void start(Batch batch) throws IOException {
        await();
        sent = thread.submit(() -> {
            batch.send();
            return true;
        });
    }

    public void await() throws IOException {
        try {
            sent.get(patience.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new IOException(e);
        } catch (TimeoutException e) {
            throw new IOException("it did not take a batch of keys in " + patience.toSeconds() + " s");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw FastLoadException.interrupted();
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
