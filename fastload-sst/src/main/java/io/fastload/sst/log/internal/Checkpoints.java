package io.fastload.sst.log.internal;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Json;
import io.fastload.sst.internal.Checksum;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Saved states, which spare a reader the entries before them. A damaged one is passed over. */
public final class Checkpoints {
    public static final String FOLDER = "checkpoints";
    private static final int KEPT = 3;
    private static final Logger LOG = LoggerFactory.getLogger(Checkpoints.class);

    private final Storage storage;

    public Checkpoints(Storage storage) {
        this.storage = storage;
    }

    public static String pathOf(long number) {
        return FOLDER + "/" + LogFiles.nameOf(number);
    }

    /** Ascending. */
    public List<Long> numbers() throws IOException {
        return LogFiles.numbersIn(storage.list(FOLDER));
    }

    /** The newest sound one among some entries. Those of release 0.1 come last, since it drops what it does not know from a state. */
    public Optional<SiteState> best(long first, long last) throws IOException {
        Optional<SiteState> older = Optional.empty();
        for (long number : Lists.reverse(numbers())) {
            Optional<byte[]> json = first <= number && number <= last ? storage.read(pathOf(number)) : Optional.empty();
            try {
                Optional<SiteState> state = json.map(bytes -> parse(number, bytes));
                if (json.filter(Checksum::isIn).isPresent()) {
                    return state;
                }
                older = older.or(() -> state);
            } catch (FastLoadException e) {
                LOG.warn("Passing over a checkpoint: {}", e.problem());
            }
        }
        return older;
    }

    public SiteState parse(long number, byte[] json) {
        String name = storage.locate(pathOf(number));
        SiteState state = Json.readStored(json, SiteState.class, name);
        if (state.entries() != number) {
            throw new FastLoadException(
                    Fault.DATA, name + " is corrupt: it is the state after entry " + state.entries());
        }
        return state;
    }

    public void save(SiteState state) throws IOException {
        storage.replace(pathOf(state.entries()), Json.writeStored(state, state.format()));
        for (long old : Iterables.skip(Lists.reverse(numbers()), KEPT)) {
            storage.delete(pathOf(old));
        }
    }
}
