package io.fastload.cli.internal.sinks;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.fastload.cli.config.SiteSettings;
import io.fastload.cli.notify.Alerts;
import io.fastload.cli.site.Site;
import io.fastload.cli.terminal.Units;
import io.fastload.mr.hadoop.Progress;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Parallel;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.internal.sink.Delivery;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.repository.Shelf;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Brings a table's sinks up to date. A sink's failure is a result and never thrown, so it cannot undo or hide a switch.
 *
 * @param notes is told what a person watching would want to know
 */
public record TableSinks(Site site, Consumer<String> notes) {
    private static final int MOST_OVERTAKINGS = 5;
    private static final int THREADS = 4;

    public enum State {
        CURRENT,
        BUSY,
        FAILED
    }

    /** Which sinks are sent what. */
    public enum Scope {
        /** Only those that the log shows behind are connected to. */
        BEHIND,
        /** Each is also asked whether it still holds the table. */
        EVERY,
        /** Each is sent every key, and searched for keys to remove. */
        FULL
    }

    public record Result(
            TableName table,
            String name,
            @JsonIgnore State state,
            long written,
            long removed,
            @Nullable String problem) {
        @JsonProperty("state")
        public String word() {
            return Units.word(state);
        }

        public String sentence() {
            String sink = "The sink " + name + " of " + table;
            return switch (state) {
                case CURRENT ->
                    sink + " is up to date"
                            + (written + removed == 0
                                    ? "."
                                    : ": " + Units.count(written, "key") + " written, " + Units.count(removed)
                                            + " removed.");
                case BUSY -> sink + " is being brought up to date by another process.";
                case FAILED -> sink + " is behind: " + problem;
            };
        }
    }

    /** The sinks go side by side, so that one which hangs holds up no other. */
    public List<Result> sync(TableState table, Scope scope) {
        return Parallel.map(table.sinks().list(), THREADS, sink -> sync(table.name(), sink.name(), scope));
    }

    public Result sync(TableName table, String name, Scope scope) {
        Delivery all = Delivery.NONE;
        try {
            int overtakings = 0;
            // A commit that comes just before the lock is let go finds it held, so the log is read again after that.
            for (Scope left = scope; needsWork(site.state(), table, name, left); ) {
                try (Closeable lock = site.repository()
                        .storage()
                        .tryLock("locks/sink." + table + "." + name)
                        .orElse(null)) {
                    if (lock == null) {
                        return new Result(table, name, State.BUSY, all.written(), all.removed(), null);
                    }
                    Optional<Delivery> sent = send(table, name, left, overtakings < MOST_OVERTAKINGS);
                    all = all.plus(sent.orElse(Delivery.NONE));
                    overtakings = sent.isPresent() ? 0 : overtakings + 1;
                    left = sent.isPresent() ? Scope.BEHIND : left;
                }
            }
            tell(table, name, null);
            return new Result(table, name, State.CURRENT, all.written(), all.removed(), null);
        } catch (IOException | InterruptedException | RuntimeException | LinkageError e) {
            LoggerFactory.getLogger(TableSinks.class).warn("Cannot send {} to {}", table, name, e);
            boolean stopped =
                    e instanceof InterruptedException || Thread.currentThread().isInterrupted();
            String problem = stopped
                    ? "the sender was stopped"
                    : e instanceof FastLoadException known ? known.problem() : FastLoadException.describe(e);
            if (!stopped) {
                tell(table, name, problem);
            }
            return new Result(table, name, State.FAILED, all.written(), all.removed(), problem);
        }
    }

    private static boolean needsWork(SiteState state, TableName name, String sink, Scope scope) {
        return state.table(name)
                .filter(table -> table.live().isPresent()
                        && table.sinks()
                                .named(sink)
                                .filter(known -> scope != Scope.BEHIND || !known.isAt(table.live()))
                                .isPresent())
                .isPresent();
    }

    /** Empty if the table moved on meanwhile. */
    private Optional<Delivery> send(TableName table, String name, Scope scope, boolean mayRestart)
            throws IOException, InterruptedException {
        SiteState state = site.repository().log().prove(Set.of(table));
        if (!needsWork(state, table, name, scope)) {
            return Optional.of(Delivery.NONE);
        }
        SiteSettings.SiteSink sink = site.settings().sinks().get(name);
        if (sink == null) {
            throw new FastLoadException(ErrorCode.WRONG_SITE, "this machine's site file has no sink of that name");
        }
        Sender sender = new Sender(site, sink, state, table, new Progress() {
            @Override
            public void at(String stage, double done) {}

            @Override
            public void note(String message) {
                notes.accept(message);
            }
        });
        try {
            return Optional.of(sender.run(scope == Scope.FULL));
        } catch (FastLoadException e) {
            if (mayRestart && e.code() != ErrorCode.INTERRUPTED && sender.isOvertaken()) {
                return Optional.empty();
            }
            if (scope != Scope.FULL && e.code() == ErrorCode.VERSION_DAMAGED) {
                notes.accept("The sink " + name + " of " + table
                        + " is sent everything, since its versions cannot be compared: " + e.problem());
                return send(table, name, Scope.FULL, mayRestart);
            }
            throw e;
        }
    }

    /** Webhooks hear of a failure once for each version, and of the recovery. */
    private void tell(TableName name, String sink, @Nullable String problem) {
        try {
            Optional<TableState> table =
                    site.state().table(name).filter(known -> known.live().isPresent());
            Shelf<SinkLag.Trouble> shelf = SinkLag.shelf(site.repository(), name, sink);
            Optional<VersionId> told = shelf.readIfSound(SinkLag.TROUBLE).map(SinkLag.Trouble::version);
            if (table.isEmpty() || (problem == null && told.isEmpty())) {
                return;
            }
            if (problem == null) {
                shelf.delete(SinkLag.TROUBLE);
            } else {
                shelf.replace(
                        SinkLag.TROUBLE,
                        new SinkLag.Trouble(problem, table.get().live().orElseThrow()));
            }
            if (problem == null || !told.equals(table.get().live())) {
                Alerts.ofSink(site, table.get(), sink, problem, notes);
            }
        } catch (FastLoadException e) {
            notes.accept("Cannot record how the sink " + sink + " is: " + e.problem());
        }
    }
}
