package io.fastload.rules.template;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Utf8;
import com.google.common.collect.ImmutableMap;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import io.fastload.rules.BadRowException;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.rules.row.ByteBuilder;
import io.fastload.rules.row.Cell;
import io.fastload.rules.text.CellParser;
import io.fastload.rules.text.ValueText;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Kind;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The filters by name, and those that are not about dates. */
final class Filters {
    private static final int WIDEST_PAD = 1024;
    private static final Pattern INTEGER = Pattern.compile("[+-]?\\d{1,100}");

    /** @param example the filter with an argument, or null if it takes none */
    private record Definition(@Nullable String example, BiFunction<String, ColumnType, Filter> compiler) {}

    @SuppressWarnings("deprecation") // MD5 spreads keys here; it protects nothing.
    private static final Map<String, Definition> BY_NAME = ImmutableMap.<String, Definition>builder()
            .put("pad", new Definition("pad:10", Filters::pad))
            .put("lower", plain(type -> changeCase(type, text -> text.toLowerCase(Locale.ROOT))))
            .put("upper", plain(type -> changeCase(type, text -> text.toUpperCase(Locale.ROOT))))
            .put("trim", plain(type -> new Filter(textOf(type), Filters::trim)))
            .put("substr", new Definition("substr:1,3", Filters::substring))
            .put("md5", plain(type -> digest(Hashing.md5())))
            .put("sha256", plain(type -> digest(Hashing.sha256())))
            .put("mod", new Definition("mod:100", Filters::modulo))
            .put("default", new Definition("default:0", Filters::fallback))
            .put("format", new Definition("format:yyyyMMdd", TimeFilters::format))
            .put("shift", new Definition("shift:-1d", TimeFilters::shift))
            .put("float32le", plain(FloatPacking::float32))
            .put("float16le", plain(FloatPacking::float16))
            .buildOrThrow();

    private Filters() {}

    /** Compiles {@code name:argument} for a value of the given type. */
    static Filter compile(String text, ColumnType input) {
        int colon = text.indexOf(':');
        String name = Ascii.toLowerCase((colon < 0 ? text : text.substring(0, colon)).strip());
        Definition definition = BY_NAME.get(name);
        if (definition == null) {
            throw new RuleException(Spelling.unknown("filter", name, BY_NAME.keySet()));
        }
        if (definition.example() == null && colon >= 0) {
            throw new RuleException("the filter " + name + " takes no argument");
        }
        if (definition.example() != null && colon < 0) {
            throw new RuleException("the filter " + name + " needs an argument, as in " + definition.example());
        }
        return definition.compiler().apply(colon < 0 ? "" : text.substring(colon + 1), input);
    }

    private static Definition plain(Function<ColumnType, Filter> compiler) {
        return new Definition(null, (argument, type) -> compiler.apply(type));
    }

    private static ColumnType textOf(ColumnType input) {
        return input.kind() == Kind.BINARY ? input : ColumnType.STRING;
    }

    private static Filter pad(String argument, ColumnType input) {
        Integer width = Ints.tryParse(argument.strip());
        if (width == null || width < 1 || width > WIDEST_PAD) {
            throw new RuleException("pad takes a width from 1 to " + WIDEST_PAD + ", as in pad:10");
        }
        boolean signed = input.kind().isNumber();
        return new Filter(textOf(input), (in, out) -> {
            ByteBuilder padded = out.edit();
            int sign = signed && in.array()[in.start()] == '-' ? 1 : 0;
            padded.append(in.array(), in.start(), sign);
            for (int length = input.kind() == Kind.BINARY ? in.length() : ValueText.characters(in);
                    length < width;
                    length++) {
                padded.append('0');
            }
            padded.append(in.array(), in.start() + sign, in.length() - sign);
            out.finishEdit();
        });
    }

    private static Filter changeCase(ColumnType input, UnaryOperator<String> change) {
        return new Filter(textOf(input), (in, out) -> {
            if (!Utf8.isWellFormed(in.array(), in.start(), in.length())) {
                throw new BadRowException("the value is not UTF-8, so it has no letter case");
            }
            out.set(change.apply(in.text()));
        });
    }

    private static void trim(Cell in, Cell out) {
        byte[] bytes = in.array();
        int start = in.start();
        int end = in.end();
        while (start < end && isBlank(bytes[start])) {
            start++;
        }
        while (end > start && isBlank(bytes[end - 1])) {
            end--;
        }
        out.set(bytes, start, end - start);
    }

    private static boolean isBlank(byte b) {
        return b == ' ' || (b >= '\t' && b <= '\r');
    }

    /** Hive's substr: the first character is 1, and a negative start counts from the end. */
    private static Filter substring(String argument, ColumnType input) {
        List<String> parts = Splitter.on(CharMatcher.anyOf(",:")).trimResults().splitToList(argument);
        Integer start = Ints.tryParse(parts.get(0));
        Integer length = Ints.tryParse(parts.size() > 1 ? parts.get(1) : String.valueOf(Integer.MAX_VALUE));
        if (parts.size() > 2 || start == null || length == null || length < 0) {
            throw new RuleException("substr takes a start, counted from 1, and an optional length, as in substr:1,3");
        }
        boolean binary = input.kind() == Kind.BINARY;
        return new Filter(textOf(input), (in, out) -> {
            int size = binary ? in.length() : ValueText.characters(in);
            long skipped = start < 0 ? (long) size + start : Math.max(start - 1, 0);
            long first = skipped < 0 ? size : Math.min(skipped, size);
            long last = Math.min(first + length, size);
            int from = binary ? in.start() + (int) first : ValueText.afterCharacters(in, first);
            int to = binary ? in.start() + (int) last : ValueText.afterCharacters(in, last);
            out.set(in.array(), from, to - from);
        });
    }

    private static Filter digest(HashFunction function) {
        return new Filter(
                ColumnType.STRING,
                (in, out) -> out.set(
                        function.hashBytes(in.array(), in.start(), in.length()).toString()));
    }

    /** Hive's pmod: the result is never negative. */
    private static Filter modulo(String argument, ColumnType input) {
        Long divisor = Longs.tryParse(argument.strip());
        if (divisor == null || divisor < 1) {
            throw new RuleException("mod takes a whole number above 0, as in mod:100");
        }
        Kind kind = input.kind();
        if (!kind.isInteger() && !kind.isString() && !(kind == Kind.DECIMAL && input.scale() == 0)) {
            throw new RuleException("mod needs a whole number, and here it gets " + input);
        }
        return new Filter(ColumnType.BIGINT, (in, out) -> {
            if (kind.isInteger() || ValueText.isShortInteger(in)) {
                out.set(Math.floorMod(ValueText.readInteger(in), (long) divisor));
            } else if (INTEGER.matcher(in.text().strip()).matches()) {
                out.set(new BigInteger(in.text().strip())
                        .mod(BigInteger.valueOf(divisor))
                        .longValue());
            } else {
                throw new BadRowException("mod needs a whole number, and " + Spelling.quote(in.text()) + " is not one");
            }
        });
    }

    /** The result keeps its type if the default is a value of that type, and is otherwise a string. */
    private static Filter fallback(String argument, ColumnType input) {
        Cell value = new Cell();
        value.set(argument);
        Kind kind = input.kind();
        boolean keepsType = kind.isNested()
                ? argument.equals(kind == Kind.ARRAY ? "[]" : "{}")
                : kind == Kind.BINARY || isValueOf(input, argument);
        return new Filter(keepsType ? input : ColumnType.STRING, (in, out) -> out.set(in), value);
    }

    private static boolean isValueOf(ColumnType type, String text) {
        if (type.kind() == Kind.DECIMAL || type.kind().isFloatingPoint()) {
            return text.matches("-?(0|[1-9]\\d*)(\\.\\d+)?");
        }
        Cell cell = new Cell();
        cell.set(text);
        try {
            new CellParser(type, null).parse(cell);
            return !cell.isNull() && cell.text().equals(text);
        } catch (BadRowException e) {
            return false;
        }
    }
}
