package io.fastload.sst.repository;

import static java.util.Comparator.comparing;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.TableName;
import io.fastload.sst.log.LogPosition;
import io.fastload.sst.storage.Storage;
import io.fastload.sst.storage.internal.FolderFullException;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The record of what ran and how it ended. It is for people: nothing that is served depends on it. */
public final class RunHistory {
    private static final int KEPT_PER_TABLE = 1000;
    private static final int CHECKED_FOR_DEATH = 20;
    private static final int ASKED_FOR_POSITIONS = 3;

    record Log(String text) {}

    record Cancel(String by) {}

    private final Shelf<Run> runs;
    private final Shelf<Log> logs;
    private final Shelf<Cancel> cancels;
    private final Shelf<Ticket> queue;

    RunHistory(Storage storage) {
        runs = new Shelf<>(storage, "runs", Run.class);
        logs = new Shelf<>(storage, "run-logs", Log.class);
        cancels = new Shelf<>(storage, "cancels", Cancel.class);
        queue = new Shelf<>(storage, "queue", Ticket.class);
    }

    /** Records a run that holds its table's lock. So any other that needs the lock, and has not ended, is dead. */
    public void begin(Run run) throws IOException {
        for (Run earlier : newest(run.table(), CHECKED_FOR_DEATH)) {
            if (!earlier.isOver()
                    && (earlier.course() == null
                            || !earlier.course().mayBeUnlocked()
                            || earlier.outcome() == Run.Outcome.KILLED)) {
                save(earlier.killed());
            }
        }
        save(run);
        keepNewest(run.table(), KEPT_PER_TABLE, run);
    }

    public void save(Run run) throws IOException {
        withRoom(run, () -> runs.under(run.table().name()).replace(run.id(), run));
    }

    /** The tables that have runs, dropped ones included. */
    public List<TableName> tables() throws IOException {
        return runs.names().stream()
                .filter(TableName::isValid)
                .map(TableName::new)
                .toList();
    }

    /** Oldest first. */
    public List<String> ids(TableName table) {
        return runs.under(table.name()).names();
    }

    /** When a table's records last changed, if that is known. */
    public Optional<Instant> modified(TableName table) {
        return runs.under(table.name()).modified();
    }

    /** Empty also if its record is damaged. */
    public Optional<Run> find(TableName table, String id) {
        return runs.under(table.name()).readIfSound(id);
    }

    /** A table's latest runs, newest first. */
    public List<Run> newest(TableName table, int count) throws IOException {
        return Lists.reverse(ids(table)).stream()
                .limit(count)
                .flatMap(id -> find(table, id).stream())
                .sorted(comparing(Run::started).reversed())
                .toList();
    }

    /** Keeps the end of a run's log where any console can read it. */
    public void saveLog(Run run, String text) {
        withRoom(run, () -> logs.under(run.table().name()).replace(run.id(), new Log(text)));
    }

    public String log(TableName table, String id) {
        return logs.under(table.name()).readIfSound(id).map(Log::text).orElse("");
    }

    /** Asks a run to stop, on whatever machine it is. It looks every second. */
    public void cancel(String id, String by) {
        cancels.create(id, new Cancel(by));
    }

    /** The ids of the runs that have been asked to stop. */
    public List<String> cancelled() {
        return cancels.names();
    }

    public Optional<String> cancelledBy(String id) {
        return cancels.readIfSound(id).map(Cancel::by);
    }

    /** By id. */
    public Shelf<Ticket> queue() {
        return queue;
    }

    /** How far a table's latest runs saw the log. */
    Map<String, LogPosition> positions(TableName table) {
        Map<String, LogPosition> positions = new LinkedHashMap<>();
        for (String id : Iterables.limit(Lists.reverse(ids(table)), ASKED_FOR_POSITIONS)) {
            find(table, id)
                    .map(Run::course)
                    .map(Course::log)
                    .ifPresent(seen -> positions.put("the record of run " + id + " of " + table, seen));
        }
        return positions;
    }

    /** Where a folder takes fewer files than are kept, the older half of the table's records makes room. */
    private void withRoom(Run run, Runnable write) {
        try {
            write.run();
        } catch (FastLoadException e) {
            if (!FolderFullException.caused(e)) {
                throw e;
            }
            keepNewest(run.table(), ids(run.table()).size() / 2, run);
            write.run();
        }
    }

    private void keepNewest(TableName table, int count, Run current) {
        for (String old : Iterables.skip(Lists.reverse(ids(table)), count)) {
            if (!old.equals(current.id())) {
                logs.under(table.name()).delete(old);
                cancels.delete(old);
                runs.under(table.name()).delete(old);
            }
        }
    }
}
