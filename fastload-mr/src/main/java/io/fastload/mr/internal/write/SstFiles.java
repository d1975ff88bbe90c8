package io.fastload.mr.internal.write;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.mr.internal.task.TaskOutput;
import io.fastload.mr.plan.Output;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.file.SstCheck;
import io.fastload.sst.file.SstFile;
import io.fastload.sst.file.SstWriter;
import io.fastload.sst.internal.VerifiedFiles;
import io.fastload.sst.internal.store.StoreLayout;
import io.fastload.sst.routing.Slots;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One task's SST files. A new one starts at the target size and at each boundary of the routing table. */
final class SstFiles implements Closeable {
    private static final int MOST_UNFINISHED = 3;

    private final Output plan;
    private final StoreLayout layout;
    private final TaskOutput output;

    /** Finishing a file and verifying it wait for the disk, so later ones are written meanwhile. */
    private final ExecutorService finisher = Executors.newFixedThreadPool(
            MOST_UNFINISHED,
            new ThreadFactoryBuilder()
                    .setDaemon(true)
                    .setNameFormat("sst-finisher")
                    .build());

    private final List<Future<SstFile>> files = new ArrayList<>();
    private @Nullable SstWriter writer;
    private int nextBoundary;

    SstFiles(Output plan, StoreLayout layout, TaskOutput output) {
        this.plan = plan;
        this.layout = layout;
        this.output = output;
    }

    /** The file for the next key, which the caller must add. */
    SstWriter at(int slot) throws IOException, InterruptedException {
        return writer == null || slot >= nextBoundary ? startFile(slot) : writer;
    }

    /** Call it after each block. */
    void endIfFull() throws IOException, InterruptedException {
        if (writer != null && writer.catchUp() >= plan.fileBytes()) {
            endFile();
        }
    }

    List<SstFile> finish() throws IOException, InterruptedException {
        endFile();
        List<SstFile> finished = new ArrayList<>();
        for (Future<SstFile> file : files) {
            finished.add(await(file));
        }
        return finished;
    }

    @Override
    public void close() throws IOException {
        finisher.shutdown();
        Uninterruptibles.awaitTerminationUninterruptibly(finisher);
        if (writer != null) {
            writer.close();
        }
    }

    private SstWriter startFile(int slot) throws IOException, InterruptedException {
        endFile();
        nextBoundary = plan.boundaries().stream()
                .filter(boundary -> boundary > slot)
                .findFirst()
                .orElse(Slots.COUNT);
        Path path = output.localFolder()
                .resolve(String.format(
                        Locale.ROOT,
                        "%s-%05d-%05d%s.sst",
                        plan.prefix(),
                        output.taskNumber(),
                        files.size(),
                        output.tag()));
        writer = layout.newFile(path, plan.compression(), plan.expiresAt(), slot);
        return writer;
    }

    private void endFile() throws IOException, InterruptedException {
        if (writer == null) {
            return;
        }
        if (files.size() >= MOST_UNFINISHED) {
            await(files.get(files.size() - MOST_UNFINISHED));
        }
        SstWriter full = writer;
        writer = null;
        files.add(finisher.submit(() -> complete(full)));
    }

    private SstFile complete(SstWriter full) throws IOException {
        try (full) {
            SstFile file = full.finish(plan.version());
            Path path = output.localFolder().resolve(file.name());
            SstCheck.verify(path, file);
            VerifiedFiles.add(path, file.crc32c());
            output.keep(path);
            return file;
        } catch (FastLoadException e) {
            // It is this machine's fault, and another attempt may do better.
            throw new IOException(e.problem());
        }
    }

    @CanIgnoreReturnValue
    private static SstFile await(Future<SstFile> file) throws IOException, InterruptedException {
        try {
            return file.get();
        } catch (ExecutionException e) {
            throw new IOException(e.getCause());
        }
    }
}
