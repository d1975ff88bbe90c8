package io.fastload.rules.condition.internal;

import java.util.List;

/** What a row needs for a condition to hold, by which a source may skip files. It may ask for less than the condition does. */
public sealed interface Clause {
    /** Asks for nothing. */
    Clause ANY_ROW = new All(List.of());

    /** What holds for the rows for which this is false. */
    Clause negated();

    record All(List<Clause> parts) implements Clause {
        @Override
        public Clause negated() {
            return parts.isEmpty()
                    ? this
                    : new Either(parts.stream().map(Clause::negated).toList());
        }
    }

    record Either(List<Clause> parts) implements Clause {
        @Override
        public Clause negated() {
            return new All(parts.stream().map(Clause::negated).toList());
        }
    }

    /** @param column its position */
    record IsNull(int column, boolean wanted) implements Clause {
        @Override
        public Clause negated() {
            return new IsNull(column, !wanted);
        }
    }

    /** A column that is not NULL, and where it may be beside a literal. */
    record Beside(int column, String literal, boolean below, boolean at, boolean above) implements Clause {
        @Override
        public Clause negated() {
            return new Beside(column, literal, !below, !at, !above);
        }
    }
}
