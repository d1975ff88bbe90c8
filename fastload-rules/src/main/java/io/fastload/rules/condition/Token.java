package io.fastload.rules.condition;

import com.google.common.base.Ascii;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A word, literal or symbol of a condition. */
record Token(Type type, String text) {
    enum Type {
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        SYMBOL
    }

    private static final Pattern NEXT = Pattern.compile(
            "\\s*+(?:(?<quote>['\"])|`(?<name>(?:[^`]++|``)*+)`|(?<number>[+-]?\\d++(?:\\.\\d++)?(?:[eE][+-]?\\d{1,4})?+(?![\\p{L}\\w-]))"
                    + "|(?<word>[\\p{L}\\w]++(?:\\.[\\p{L}\\w]++|\\[[^\\]]*+])*+)|(?<symbol>==|!=|<>|<=|>=|[=<>()]))");
    private static final Pattern CODE_UNIT = Pattern.compile("u\\p{XDigit}{4}");
    private static final Set<String> KEYWORDS = Set.of("and", "or", "not", "is", "null", "true", "false");

    static List<Token> split(String condition) {
        String text = condition.strip();
        List<Token> tokens = new ArrayList<>();
        Matcher next = NEXT.matcher(text);
        int at = 0;
        while (at < text.length()) {
            if (!next.region(at, text.length()).lookingAt()) {
                throw new RuleException(
                        "cannot read the condition at "
                                + Spelling.quote(text.substring(at).strip())
                                + ". It may have columns, numbers, 'quoted text and dates', == != < <= > >=, is null, and, or, not and parentheses");
            }
            at = next.end();
            if (next.group("quote") != null) {
                at = string(text, at, tokens);
            } else if (next.group("name") != null) {
                tokens.add(new Token(Type.QUOTED_NAME, next.group("name").replace("``", "`")));
            } else {
                Type type = next.group("number") != null
                        ? Type.NUMBER
                        : next.group("word") != null ? Type.WORD : Type.SYMBOL;
                tokens.add(new Token(type, next.group().strip()));
            }
        }
        return tokens;
    }

    /** Adds the string that starts after a quote, and returns where it ends. */
    private static int string(String text, int start, List<Token> tokens) {
        StringBuilder value = new StringBuilder();
        int at = start;
        while (at < text.length()) {
            char c = text.charAt(at++);
            if (c == text.charAt(start - 1)) {
                tokens.add(new Token(Type.STRING, value.toString()));
                return at;
            }
            if (c != '\\' || at == text.length()) {
                value.append(c);
            } else if (CODE_UNIT.matcher(text).region(at, text.length()).lookingAt()) {
                value.append((char) HexFormat.fromHexDigits(text, at + 1, at + 5));
                at += 5;
            } else {
                char escaped = text.charAt(at++);
                value.append(escaped == 'n' ? '\n' : escaped == 't' ? '\t' : escaped == 'r' ? '\r' : escaped);
            }
        }
        throw new RuleException("a quote is not closed in the condition");
    }

    boolean is(String keywordOrSymbol) {
        return (type == Type.WORD || type == Type.SYMBOL) && Ascii.equalsIgnoreCase(text, keywordOrSymbol);
    }

    boolean isColumn() {
        return type == Type.QUOTED_NAME || (type == Type.WORD && !KEYWORDS.contains(Ascii.toLowerCase(text)));
    }
}
