package io.fastload.rules.condition;

import java.util.List;

/** A condition as it is written, before its columns are known. */
sealed interface Syntax {
    record Or(List<Syntax> parts) implements Syntax {}

    record And(List<Syntax> parts) implements Syntax {}

    record Not(Syntax inner) implements Syntax {}

    record NullTest(Token column, boolean wantsNull) implements Syntax {}

    record Compared(Token left, String operator, Token right) implements Syntax {}

    /** @param otherwise what is wrong if the column is not a boolean */
    record Bare(Token column, String otherwise) implements Syntax {}
}
