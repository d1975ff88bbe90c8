package io.fastload.internal.sinks.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Bytes;
import io.fastload.rules.internal.print.Digits;
import io.fastload.rules.row.ByteBuilder;
import io.fastload.rules.row.Cell;
import io.fastload.rules.text.JsonText;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Kind;
import io.fastload.rules.type.TypeParser;
import io.fastload.sst.internal.sink.SinkTable;
import io.fastload.sst.internal.sink.ValueJson;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.manifest.Origin;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A table's values as documents, and the mappings for them. It serves one thread. */
final class Documents {
    private static final String TIMESTAMP = IntStream.rangeClosed(0, 9)
            .mapToObj(digits -> "uuuu-MM-dd HH:mm:ss" + (digits == 0 ? "" : "." + "S".repeat(digits)))
            .collect(Collectors.joining("||"));
    private static final Map<String, Object> TEXT = ImmutableMap.of(
            "type",
            "text",
            "fields",
            ImmutableMap.of("keyword", ImmutableMap.of("type", "keyword", "ignore_above", 256)));

    /** Kept in the document, and not searched. */
    private static final Map<String, Object> STORED = ImmutableMap.of("type", "object", "enabled", false);

    private final SinkTable table;
    private final Map<ByteBuffer, Kind> kinds = new HashMap<>();
    private final Cell cell = new Cell();

    Documents(SinkTable table) {
        this.table = table;
        table.fields()
                .forEach(field -> kinds.put(
                        ByteBuffer.wrap(field.name().getBytes(UTF_8)),
                        typeOf(field).kind()));
    }

    Map<String, Object> properties() {
        return switch (table.shape()) {
            case "hash", "json" ->
                propertiesOf(table.fields().stream()
                        .map(field -> new Column(field.name(), typeOf(field)))
                        .toList());
            case "list", "set" -> Map.of("members", TEXT);
            case "zset" ->
                Map.of(
                        "members",
                        Map.of(
                                "properties",
                                ImmutableMap.of("member", TEXT, "score", mappingOf(ColumnType.of(Kind.DOUBLE)))));
            case "text" -> Map.of("value", TEXT);
            default -> Map.of("value", Map.of("type", "binary"));
        };
    }

    /** @throws BadRowException if JSON cannot hold the value */
    void append(StoredValue value, ByteBuilder out) {
        if (value.isHash()) {
            appendHash(value.bytes(), value.contentStart(), out);
        } else if (value.isCollection()) {
            out.append("{\"members\":");
            new ValueJson().append(value, out);
            out.append('}');
        } else {
            cell.set(value.string());
            if (table.shape().equals("json")
                    && !cell.isEmpty()
                    && cell.array()[0] == '{'
                    && Bytes.indexOf(cell.array(), (byte) '\n') < 0) {
                out.append(cell);
                return;
            }
            out.append("{\"value\":");
            JsonText.appendValue(table.shape().equals("text") ? Kind.STRING : Kind.BINARY, cell, out);
            out.append('}');
        }
    }

    private void appendHash(byte[] hash, int start, ByteBuilder out) {
        out.append('{');
        for (int at = start; at < hash.length; ) {
            JsonText.separate(out);
            at = StoredValue.readPart(hash, at, cell);
            Kind kind = kinds.getOrDefault(ByteBuffer.wrap(hash, cell.start(), cell.length()), Kind.STRING);
            JsonText.appendKey(Kind.STRING, cell, out);
            at = StoredValue.readPart(hash, at, cell);
            JsonText.appendValue(
                    kind.isString() || kind == Kind.BINARY || isOneLine(cell) ? kind : Kind.STRING, cell, out);
        }
        out.append('}');
    }

    /** A key from before a merge changed a field's type may hold any text there, and a line break would end its document. */
    private static boolean isOneLine(Cell value) {
        for (int at = value.start(), end = value.end(); at < end; at++) {
            if (value.array()[at] == '\n') {
                return false;
            }
        }
        return !value.isEmpty();
    }

    /** {@code types: infer} makes the type "number", which Hive lacks. Any other type that Hive lacks is stored and not searched. */
    private static ColumnType typeOf(Origin.Field field) {
        return field.type().equals("number") ? ColumnType.of(Kind.DOUBLE) : TypeParser.hiveType(field.type());
    }

    private static Map<String, Object> propertiesOf(List<Column> columns) {
        Map<String, Object> properties = new TreeMap<>();
        columns.forEach(column -> properties.put(column.name(), mappingOf(column.type())));
        return properties;
    }

    private static Map<String, Object> mappingOf(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> Map.of("type", "boolean");
            case TINYINT, SMALLINT, INT -> Map.of("type", "integer");
            case BIGINT -> Map.of("type", "long");
            // NaN and the infinities stay in the document, and cannot be searched for.
            case FLOAT, DOUBLE ->
                ImmutableMap.of("type", Ascii.toLowerCase(type.kind().name()), "ignore_malformed", true);
            case DECIMAL ->
                Map.of("type", type.scale() == 0 && type.precision() <= Digits.LONG_DIGITS ? "long" : "double");
            case STRING, VARCHAR, CHAR -> TEXT;
            case BINARY -> Map.of("type", "binary");
            case DATE -> ImmutableMap.of("type", "date", "format", "uuuu-MM-dd");
            case TIMESTAMP -> ImmutableMap.of("type", "date", "format", TIMESTAMP);
            case ARRAY -> mappingOf(type.child(0));
            case STRUCT -> Map.of("properties", propertiesOf(type.children()));
            // Each key of a map would become a field, of which an index takes only so many.
            case MAP, UNSUPPORTED -> STORED;
        };
    }
}
