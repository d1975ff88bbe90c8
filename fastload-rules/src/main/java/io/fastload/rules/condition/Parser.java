package io.fastload.rules.condition;

import io.fastload.rules.Limits;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads a condition's text. */
final class Parser {
    private static final String AN_OPERATOR = "one of == != < <= > >= and \"is null\"";

    private final Deque<Token> tokens;

    private Parser(String text) {
        tokens = new ArrayDeque<>(Token.split(text));
    }

    static Syntax parse(String text) {
        Parser parser = new Parser(text);
        Syntax whole = parser.any(0);
        if (!parser.tokens.isEmpty()) {
            throw parser.expected("\"and\" or \"or\"");
        }
        return whole;
    }

    private Syntax any(int depth) {
        return joined("or", Syntax.Or::new, () -> joined("and", Syntax.And::new, () -> factor(depth)));
    }

    private Syntax joined(String word, Function<List<Syntax>, Syntax> join, Supplier<Syntax> part) {
        List<Syntax> parts = new ArrayList<>();
        do {
            parts.add(part.get());
        } while (accept(word));
        return parts.size() == 1 ? parts.get(0) : join.apply(parts);
    }

    private Syntax factor(int depth) {
        if (depth > Limits.NESTING) {
            throw new RuleException("a condition may nest at most " + Limits.NESTING + " deep");
        }
        if (accept("not")) {
            return new Syntax.Not(factor(depth + 1));
        }
        if (accept("(")) {
            Syntax inner = any(depth + 1);
            require(")");
            return inner;
        }
        Token left = operand();
        if (left.isColumn() && accept("is")) {
            boolean wantsNull = !accept("not");
            require("null");
            return new Syntax.NullTest(left, wantsNull);
        }
        for (String operator : Condition.OPERATORS.keySet()) {
            if (accept(operator)) {
                return new Syntax.Compared(left, operator, operand());
            }
        }
        if (left.isColumn() && (tokens.isEmpty() || Stream.of("and", "or", ")").anyMatch(tokens.element()::is))) {
            return new Syntax.Bare(left, expected(AN_OPERATOR).problem());
        }
        throw expected(AN_OPERATOR);
    }

    private Token operand() {
        Token token = tokens.peek();
        if (token != null && token.is("null")) {
            throw new RuleException("nothing equals NULL. Write \"is null\" or \"is not null\"");
        }
        if (token == null
                || token.type() == Token.Type.SYMBOL
                || token.is("and")
                || token.is("or")
                || token.is("is")
                || token.is("not")) {
            throw expected("a column or a value");
        }
        return tokens.remove();
    }

    private boolean accept(String word) {
        boolean next = !tokens.isEmpty() && tokens.element().is(word);
        if (next) {
            tokens.remove();
        }
        return next;
    }

    private void require(String word) {
        if (!accept(word)) {
            throw expected(Spelling.quote(word));
        }
    }

    private RuleException expected(String what) {
        return new RuleException("the condition needs " + what
                + (tokens.isEmpty()
                        ? " at its end"
                        : " at " + Spelling.quote(tokens.element().text())));
    }
}
