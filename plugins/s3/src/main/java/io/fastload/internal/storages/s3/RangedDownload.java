package io.fastload.internal.storages.s3;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ReadableByteChannel;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.functional.FutureIO;

/** A file from an offset on. Several ranges are fetched at once, ahead of the reader, since one connection to S3 is slow. */
final class RangedDownload implements ReadableByteChannel {
    private static final int RANGE_BYTES = 4 << 20;
    private static final int RANGES_AHEAD = 4;

    private static final ExecutorService THREADS = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("s3-range-%d")
            .build());

    private final FileSystem fileSystem;
    private final FileStatus file;
    private final Queue<Future<byte[]>> ahead = new ConcurrentLinkedQueue<>();
    private long requested;
    private ByteBuffer range = ByteBuffer.allocate(0);
    private volatile boolean open = true;

    RangedDownload(FileSystem fileSystem, FileStatus file, long offset) {
        this.fileSystem = fileSystem;
        this.file = file;
        requested = offset;
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        if (!open) {
            throw new ClosedChannelException();
        }
        if (!range.hasRemaining()) {
            while (ahead.size() < RANGES_AHEAD && requested < file.getLen()) {
                long start = requested;
                int length = (int) Math.min(RANGE_BYTES, file.getLen() - start);
                ahead.add(THREADS.submit(() -> fetch(start, length)));
                requested += length;
            }
            if (ahead.isEmpty()) {
                return -1;
            }
            // A range that has failed stays first, so that no later read can skip it.
            range = ByteBuffer.wrap(await(ahead.element()));
            ahead.remove();
        }
        int count = Math.min(target.remaining(), range.remaining());
        target.put(range.slice(range.position(), count));
        range.position(range.position() + count);
        return count;
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public void close() {
        open = false;
        ahead.forEach(fetch -> fetch.cancel(true));
    }

    /** With the file's status the connector asks for nothing but the range, and refuses a file that has been replaced. */
    private byte[] fetch(long start, int length) throws IOException {
        byte[] bytes = new byte[length];
        try (FSDataInputStream in = await(fileSystem
                .openFile(file.getPath())
                .withFileStatus(file)
                .opt("fs.option.openfile.read.policy", "random")
                .build())) {
            in.readFully(start, bytes);
        }
        return bytes;
    }

    private static <T> T await(Future<T> answer) throws IOException {
        return FutureIO.awaitFuture(answer);
    }
}
