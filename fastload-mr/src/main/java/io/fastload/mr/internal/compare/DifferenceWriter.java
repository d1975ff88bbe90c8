package io.fastload.mr.internal.compare;

import com.google.common.primitives.Bytes;
import io.fastload.sst.internal.store.Encoding;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.manifest.KeyChanges;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes either all of a task's entries, or those that differ from the shared runs and deletes for the keys that are gone. It holds the first
 * entries back, and decides by them. Keys are spread by their hashes, so a job's tasks nearly always decide alike.
 */
final class DifferenceWriter {
    private static final int ENOUGH_KEYS = 4096;
    private static final int MOST_HELD_BYTES = 8 << 20;
    private static final byte[] DELETE = {StoredValue.DELETED};

    private enum Choice {
        UNDECIDED,
        WHOLE,
        DIFFERENCE
    }

    /** @param entry a key and then its value */
    @SuppressWarnings("ArrayRecordComponent") // They are never compared.
    private record Held(byte[] entry, int keyLength, boolean inWhole, boolean inDifference) {}

    private final Encoding out;
    private final int tasks;
    private final List<Held> held = new ArrayList<>();
    private Choice choice;
    private @Nullable String objection;
    private long wholeBytes;
    private long sharedBytes;
    private long differenceBytes;
    private long heldBytes;
    private long heldKeys;
    private long written;

    private DifferenceWriter(Encoding out, Choice choice, int tasks) {
        this.out = out;
        this.choice = choice;
        this.tasks = tasks;
    }

    static DifferenceWriter whole(Encoding out) {
        return new DifferenceWriter(out, Choice.WHOLE, 1);
    }

    /** @param tasks how many the job has */
    static DifferenceWriter undecided(Encoding out, int tasks) {
        return new DifferenceWriter(out, Choice.UNDECIDED, tasks);
    }

    void add(byte[] bytes, int start, int keyLength, int valueLength, boolean differs)
            throws IOException, InterruptedException {
        wholeBytes += keyLength + valueLength;
        differenceBytes += differs ? keyLength + valueLength : 0;
        if (choice == Choice.UNDECIDED) {
            hold(new Held(Arrays.copyOfRange(bytes, start, start + keyLength + valueLength), keyLength, true, differs));
        } else if (differs || choice == Choice.WHOLE) {
            write(bytes, start, keyLength, valueLength);
        }
    }

    void remove(byte[] key) throws IOException, InterruptedException {
        byte[] entry = Bytes.concat(key, DELETE);
        differenceBytes += entry.length;
        if (choice == Choice.UNDECIDED) {
            hold(new Held(entry, key.length, false, true));
        } else if (choice == Choice.DIFFERENCE) {
            write(entry, 0, key.length, DELETE.length);
        }
    }

    /** Is told how much of the shared runs has been passed. */
    void sharedSoFar(long bytes) throws IOException, InterruptedException {
        sharedBytes = bytes;
        if (choice == Choice.UNDECIDED && (heldKeys >= ENOUGH_KEYS || heldBytes >= MOST_HELD_BYTES)) {
            decide(sizes().objection());
        }
    }

    Compared finish(KeyChanges changes, KeySpan span) throws IOException, InterruptedException {
        if (choice == Choice.UNDECIDED) {
            // So few keys say nothing of the other tasks', and writing everything here would make them all do so.
            decide(tasks == 1 ? sizes().objection() : Optional.empty());
        }
        return new Compared(
                changes, sizes(), choice == Choice.DIFFERENCE ? List.of(span) : List.of(), objection, written);
    }

    private Sizes sizes() {
        return new Sizes(wholeBytes, sharedBytes, differenceBytes);
    }

    private void hold(Held entry) {
        held.add(entry);
        heldBytes += entry.entry.length;
        heldKeys += StoredValue.isPage(entry.entry[entry.keyLength]) ? 0 : 1;
    }

    private void decide(Optional<String> againstDifference) throws IOException, InterruptedException {
        objection = againstDifference.orElse(null);
        choice = objection == null ? Choice.DIFFERENCE : Choice.WHOLE;
        for (Held entry : held) {
            if (choice == Choice.WHOLE ? entry.inWhole : entry.inDifference) {
                write(entry.entry, 0, entry.keyLength, entry.entry.length - entry.keyLength);
            }
        }
        held.clear();
    }

    private void write(byte[] bytes, int start, int keyLength, int valueLength)
            throws IOException, InterruptedException {
        out.write(bytes, start, keyLength, valueLength);
        written++;
    }
}
