package io.fastload.rules.text.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.fastload.rules.BadRowException;
import io.fastload.rules.Limits;
import io.fastload.rules.Spelling;
import io.fastload.rules.row.Cell;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Kind;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Takes a nested value apart, one level at a time. */
public final class Parts {
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .build();

    /** Is given each part in turn. */
    public interface Visitor {
        /**
         * @param name a struct's field or a map's key; null in an array
         * @param value holds the part until the call returns
         */
        void visit(@Nullable String name, ColumnType type, Cell value);
    }

    private Parts() {}

    /** It goes by the text, because {@code types: infer} gives arrays and objects the same type. */
    public static boolean isArray(Cell nested) {
        return nested.array()[nested.start()] == '[';
    }

    /** Whether it is JSON that was read with {@code types: infer}, whose parts have no declared types. */
    public static boolean isUntyped(ColumnType type) {
        return type.kind() == Kind.STRUCT && type.children().isEmpty();
    }

    public static void forEach(ColumnType type, Cell nested, Visitor visitor) {
        Cell part = new Cell();
        try (JsonParser parser = open(nested)) {
            for (int index = 0; !parser.nextValue().isStructEnd(); index++) {
                String name = parser.currentName();
                ColumnType partType = isUntyped(type)
                        ? typeAt(parser, type)
                        : type.child(
                                switch (type.kind()) {
                                    case ARRAY -> 0;
                                    case MAP -> 1;
                                    default -> index;
                                });
                read(parser, partType, nested, part);
                visitor.visit(isArray(nested) ? null : name, partType, part);
            }
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** Fills a cell with the part at a position, or with NULL if there are fewer. */
    public static void at(int position, ColumnType partType, Cell nested, Cell out) {
        find(nested, (index, name) -> index == position, partType, out);
    }

    /** Fills a cell with a map's value, or with NULL if the map lacks the key. */
    public static void under(String key, ColumnType partType, Cell nested, Cell out) {
        find(nested, (index, name) -> key.equals(name), partType, out);
    }

    private interface Choice {
        boolean takes(int index, @Nullable String name);
    }

    private static void find(Cell nested, Choice choice, ColumnType partType, Cell out) {
        out.setNull();
        if (nested.isNull()) {
            return;
        }
        try (JsonParser parser = open(nested)) {
            for (int index = 0; !parser.nextValue().isStructEnd(); index++) {
                if (choice.takes(index, parser.currentName())) {
                    read(parser, partType, nested, out);
                    return;
                }
                parser.skipChildren();
            }
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private static JsonParser open(Cell nested) throws IOException {
        JsonParser parser = JSON.createParser(nested.array(), nested.start(), nested.length());
        JsonToken first = parser.nextToken();
        if (first == null || !first.isStructStart()) {
            throw new BadRowException(Spelling.quote(nested.text()) + " is no array or object");
        }
        return parser;
    }

    private static void read(JsonParser parser, ColumnType type, Cell nested, Cell out) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.VALUE_NULL) {
            out.setNull();
        } else if (token.isStructStart()) {
            int start = (int) parser.currentLocation().getByteOffset() - 1;
            parser.skipChildren();
            out.set(
                    nested.array(),
                    nested.start() + start,
                    (int) parser.currentLocation().getByteOffset() - start);
        } else if (type.kind() == Kind.BINARY) {
            out.set(parser.getBinaryValue());
        } else {
            out.set(parser.getText());
        }
    }

    private static ColumnType typeAt(JsonParser parser, ColumnType untyped) throws IOException {
        return switch (parser.currentToken()) {
            case START_ARRAY, START_OBJECT -> untyped;
            case VALUE_TRUE, VALUE_FALSE -> ColumnType.of(Kind.BOOLEAN);
            case VALUE_NUMBER_FLOAT -> ColumnType.of(Kind.DOUBLE);
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? ColumnType.decimal(Limits.DECIMAL_DIGITS, 0)
                        : ColumnType.BIGINT;
            default -> ColumnType.STRING;
        };
    }

    private static BadRowException unreadable(IOException failure) {
        return new BadRowException("a nested value cannot be taken apart: "
                + (failure instanceof JsonProcessingException json ? json.getOriginalMessage() : failure.getMessage()));
    }
}
