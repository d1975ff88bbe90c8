package io.fastload.sst.log;

import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import java.util.List;
import java.util.function.UnaryOperator;

/** The changes that concern a table's sinks. */
public sealed interface SinkChange extends Change {
    record Choice(String name, String place) {
        boolean is(SinkState sink) {
            return name.equals(sink.name()) && place.equals(sink.place());
        }
    }

    /** Sets which sinks a table has. One that stays in its place keeps its position. */
    record Choose(TableName table, List<Choice> sinks, List<String> webhooks) implements SinkChange {
        @Override
        public SiteState applyTo(SiteState state) {
            requireFreePlaces(state);
            return state.update(table, known -> known.sendingTo(from(known.sinks())));
        }

        public Sinks from(Sinks before) {
            return before.choose(sinks, webhooks);
        }

        /** A topic or an index equals one table. */
        public void requireFreePlaces(SiteState state) {
            for (TableState other : state.tables()) {
                for (SinkState sink : other.name().equals(table)
                        ? List.<SinkState>of()
                        : other.sinks().list()) {
                    if (!sink.place().isEmpty() && sinks.contains(new Choice(sink.name(), sink.place()))) {
                        throw new FastLoadException(
                                Fault.USAGE,
                                table + " cannot be sent to " + sink.place() + " in the sink " + sink.name()
                                        + ", because table " + other.name() + " is");
                    }
                }
            }
        }
    }

    /** How much of what the log knows of a sink still holds. */
    enum Trust {
        POSITION,
        NO_POSITION,
        NOTHING
    }

    /** Is committed before the first key of a version is sent. From then on only its sender may send. */
    record Sending(
            TableName table, String sink, VersionId version, String sender, Trust trust, SinkState.Footprint footprint)
            implements SinkChange {
        @Override
        public SiteState applyTo(SiteState state) {
            return change(
                    state,
                    table,
                    sink,
                    known -> (switch (trust) {
                                case POSITION -> known;
                                case NO_POSITION -> known.withoutPosition();
                                case NOTHING -> known.lose();
                            })
                            .aimedAt(version, footprint, sender));
        }
    }

    /** The sink equals a version. */
    record Sent(TableName table, String sink, VersionId version, String holder, SinkState.Footprint footprint)
            implements SinkChange {
        @Override
        public SiteState applyTo(SiteState state) {
            return change(state, table, sink, known -> known.reached(version, footprint, holder));
        }
    }

    /** A sender has found that another took its place, and some of its keys may have arrived after the other's. */
    record Strayed(TableName table, String sink, VersionId version, SinkState.Footprint footprint)
            implements SinkChange {
        @Override
        public SiteState applyTo(SiteState state) {
            boolean kept = state.require(table).version(version).isPresent();
            return change(state, table, sink, known -> {
                SinkState aimed = known.aimedAt(version, footprint, "");
                return kept ? aimed : aimed.lose();
            });
        }
    }

    private static SiteState change(SiteState state, TableName table, String name, UnaryOperator<SinkState> change) {
        return state.update(
                table,
                known -> known.sendingTo(
                        known.sinks().map(sink -> sink.name().equals(name) ? change.apply(sink) : sink)));
    }
}
