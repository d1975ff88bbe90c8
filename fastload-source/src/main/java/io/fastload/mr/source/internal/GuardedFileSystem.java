package io.fastload.mr.source.internal;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;

/** A file system for readers. Its own failures come out as {@link StorageException}, apart from those of a decoder above it. */
public final class GuardedFileSystem extends FilterFileSystem {
    private interface Call<T> {
        T make() throws IOException;
    }

    private GuardedFileSystem(FileSystem real) {
        super(real);
    }

    public static FileSystem of(Path path, Configuration configuration) throws IOException {
        return new GuardedFileSystem(marking(() -> path.getFileSystem(configuration)));
    }

    @Override
    public Configuration getConf() {
        return fs.getConf();
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        return marking(() -> fs.getFileStatus(path));
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        return new FSDataInputStream(new Stream(marking(() -> fs.open(path, bufferSize))));
    }

    private static <T> T marking(Call<T> call) throws IOException {
        try {
            return call.make();
        } catch (IOException e) {
            throw StorageException.of(e);
        }
    }

    private static final class Stream extends FSInputStream {
        /** For each read of a local file, Java allocates native memory of the length asked for. Small amounts are reused, and stay in the cache. */
        private static final int MOST_PER_READ = 64 << 10;

        private final FSDataInputStream in;

        Stream(FSDataInputStream in) {
            this.in = in;
        }

        @Override
        public int read() throws IOException {
            return marking(in::read);
        }

        @Override
        public int read(byte[] out, int start, int length) throws IOException {
            return marking(() -> in.read(out, start, Math.min(length, MOST_PER_READ)));
        }

        @Override
        public int read(long position, byte[] out, int start, int length) throws IOException {
            return marking(() -> in.read(position, out, start, length));
        }

        @Override
        public void seek(long position) throws IOException {
            marking(() -> {
                in.seek(position);
                return position;
            });
        }

        @Override
        public long getPos() throws IOException {
            return marking(in::getPos);
        }

        @Override
        public boolean seekToNewSource(long position) throws IOException {
            return marking(() -> in.seekToNewSource(position));
        }

        @Override
        public int available() throws IOException {
            return marking(in::available);
        }

        @Override
        public void close() throws IOException {
            marking(() -> {
                in.close();
                return in;
            });
        }
    }
}
