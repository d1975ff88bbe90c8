package io.fastload.mr.internal.compare;

import java.util.Optional;

/**
 * The bytes of keys and values, before compression, by which a difference is judged.
 *
 * @param whole those of the load
 * @param shared those of the runs that it would share, with the entries that are hidden or no longer wanted
 */
public record Sizes(long whole, long shared, long difference) {
    public Sizes plus(Sizes other) {
        return new Sizes(whole + other.whole, shared + other.shared, difference + other.difference);
    }

    /** Empty if the difference is the cheaper. These limits keep a version within one and a half times its whole load. */
    public Optional<String> objection() {
        if (difference > whole / 2) {
            return Optional.of("over half of the table would be written anyway");
        }
        return shared + difference > whole + whole / 2
                ? Optional.of("with the files that it would share, the version would be over 1.5 times as large")
                : Optional.empty();
    }
}
