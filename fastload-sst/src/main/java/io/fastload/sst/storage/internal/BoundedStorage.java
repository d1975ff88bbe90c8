package io.fastload.sst.storage.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.sst.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;

/** Gives up on any call that hangs, as on a stuck mount. Each call runs on another thread, since such a call cannot be interrupted. */
public final class BoundedStorage implements Storage {
    private static final int MOST_THREADS = 256;
    private static final int CHUNK = 256 << 10;

    private final Storage storage;
    private final Duration patience;
    private final ExecutorService threads = new ThreadPoolExecutor(
            0,
            MOST_THREADS,
            1,
            TimeUnit.MINUTES,
            new SynchronousQueue<>(),
            new ThreadFactoryBuilder()
                    .setDaemon(true)
                    .setNameFormat("storage-%d")
                    .build());
    /** For a while after a hang calls fail at once, so that those who queued behind it do not each wait in turn. */
    private volatile long resumeAt = System.nanoTime();

    public BoundedStorage(Storage storage, Duration patience) {
        this.storage = storage;
        this.patience = patience;
    }

    @Override
    public String locate(String name) {
        return storage.locate(name);
    }

    @Override
    public Optional<Path> localPath(String name) {
        return storage.localPath(name);
    }

    @Override
    public Optional<byte[]> read(String name) throws IOException {
        return ask(() -> storage.read(name));
    }

    @Override
    public ReadableByteChannel open(String name, long offset) throws IOException {
        return new BoundedChannel(ask(() -> storage.open(name, offset)));
    }

    @Override
    public List<String> list(String folder) throws IOException {
        return ask(() -> storage.list(folder));
    }

    @Override
    public Optional<String> stamp(String folder) throws IOException {
        return ask(() -> storage.stamp(folder));
    }

    @Override
    public Optional<Instant> modified(String folder) throws IOException {
        return ask(() -> storage.modified(folder));
    }

    @Override
    public void deleteLeftovers(String folder, Instant before) throws IOException {
        change(() -> {
            storage.deleteLeftovers(folder, before);
            return true;
        });
    }

    @Override
    public boolean publish(String name, byte[] content) throws IOException {
        return change(() -> storage.publish(name, content));
    }

    @Override
    public boolean publish(String name, byte[] content, Guard guard) throws IOException {
        AtomicBoolean awaited = new AtomicBoolean(true);
        try {
            return change(() -> storage.publish(name, content, () -> guard.allows() && awaited.get()));
        } finally {
            awaited.set(false);
        }
    }

    @Override
    public void replace(String name, byte[] content) throws IOException {
        change(() -> {
            storage.replace(name, content);
            return true;
        });
    }

    @Override
    public OutputStream create(String name) throws IOException {
        return new BoundedOutput(change(() -> storage.create(name)));
    }

    @Override
    public void delete(String name) throws IOException {
        change(() -> {
            storage.delete(name);
            return true;
        });
    }

    @Override
    public Optional<Closeable> tryLock(String name) throws IOException {
        return change(() -> storage.tryLock(name)).map(BoundedLock::new);
    }

    /** A command that has been told to stop starts no change. */
    @CanIgnoreReturnValue
    private <T> T change(Callable<T> call) throws IOException {
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("interrupted");
        }
        return ask(call);
    }

    private <T> T ask(Callable<T> call) throws IOException {
        if (System.nanoTime() - resumeAt < 0) {
            throw hang();
        }
        return await(call);
    }

    @CanIgnoreReturnValue
    private <T> T await(Callable<T> call) throws IOException {
        return await(call, patience);
    }

    @CanIgnoreReturnValue
    private <T> T await(Callable<T> call, Duration longest) throws IOException {
        Future<T> answer;
        try {
            answer = threads.submit(call);
        } catch (RejectedExecutionException e) {
            throw hang();
        }
        try {
            return requireNonNull(Uninterruptibles.getUninterruptibly(answer, longest));
        } catch (ExecutionException e) {
            Throwable cause = requireNonNullElse(e.getCause(), e);
            Throwables.throwIfUnchecked(cause);
            throw cause instanceof IOException failure ? failure : new IOException(cause);
        } catch (TimeoutException e) {
            answer.cancel(true);
            resumeAt = System.nanoTime() + patience.toNanos() / 4;
            throw hang();
        }
    }

    private void release(Closeable resource) throws IOException {
        await(() -> {
            resource.close();
            return true;
        });
    }

    private HangException hang() {
        return new HangException(storage.locate(""), patience);
    }

    private final class BoundedOutput extends OutputStream {
        /** An object store is sent the whole file as it is closed. */
        private static final int STEPS_OF_AN_UPLOAD = 15;

        private final OutputStream out;

        BoundedOutput(OutputStream out) {
            this.out = out;
        }

        @Override
        public void write(int one) throws IOException {
            write(new byte[] {(byte) one});
        }

        @Override
        public void write(byte[] bytes, int start, int length) throws IOException {
            byte[] own = Arrays.copyOfRange(bytes, start, start + length);
            change(() -> {
                out.write(own);
                return true;
            });
        }

        @Override
        public void close() throws IOException {
            await(
                    () -> {
                        out.close();
                        return true;
                    },
                    patience.multipliedBy(STEPS_OF_AN_UPLOAD));
        }
    }

    private final class BoundedLock implements Lock {
        private final Closeable lock;

        BoundedLock(Closeable lock) {
            this.lock = lock;
        }

        @Override
        public boolean isHeld() throws IOException {
            return !(lock instanceof Lock losable) || ask(losable::isHeld);
        }

        @Override
        public void close() throws IOException {
            release(lock);
        }
    }

    /** It has a buffer of its own, because a read that was given up on may still write to it. */
    private final class BoundedChannel implements ReadableByteChannel {
        private final ReadableByteChannel in;
        private final ByteBuffer chunk = ByteBuffer.allocate(CHUNK);

        BoundedChannel(ReadableByteChannel in) {
            this.in = in;
        }

        @Override
        public int read(ByteBuffer target) throws IOException {
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException("interrupted");
            }
            chunk.clear().limit(Math.min(CHUNK, target.remaining()));
            int count = ask(() -> in.read(chunk));
            target.put(chunk.flip());
            return count;
        }

        @Override
        public boolean isOpen() {
            return in.isOpen();
        }

        @Override
        public void close() throws IOException {
            release(in);
        }
    }
}
