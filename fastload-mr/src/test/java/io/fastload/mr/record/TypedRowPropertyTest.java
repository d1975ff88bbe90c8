package io.fastload.mr.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Longs;
import io.fastload.mr.source.InputFile;
import io.fastload.rules.Limits;
import io.fastload.rules.internal.print.Digits;
import io.fastload.rules.mapping.RuleSpec;
import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import io.fastload.rules.text.ValueText;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Kind;
import io.fastload.rules.type.Schema;
import io.fastload.sst.internal.store.RowFormat;
import io.fastload.sst.internal.stores.builtin.BuiltinStore;
import io.fastload.sst.layout.KeyPattern;
import io.fastload.sst.layout.StoredValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A typed row reads exactly as the row would that was printed at once. */
class TypedRowPropertyTest {
    private static final List<String> TYPES = List.of(
            "boolean",
            "int",
            "bigint",
            "float",
            "double",
            "decimal(18,4)",
            "decimal(5,0)",
            "decimal(38,20)",
            "date",
            "timestamp",
            "string",
            "binary",
            "array<int>");
    private static final List<String> PIECES = List.of(
            "a",
            "plain text",
            "\"",
            "\\",
            "\n",
            "\u0000",
            "\u001f",
            " ",
            "!",
            "#",
            "[",
            "\u007f",
            "北京",
            "😀",
            "x".repeat(130));
    private static final InputFile FILE = new InputFile("t", 0, 0, new HandoverFormat(), List.of());

    @ParameterizedTest
    @EnumSource(names = {"JSON", "HASH"})
    void everyTypeAndNameGivesThePrintedBytes(RuleSpec.Shape shape) {
        SplittableRandom random = new SplittableRandom(shape.name().hashCode());
        int typedRows = 0;
        for (int table = 0; table < 60; table++) {
            Schema schema = Schema.parse(IntStream.range(0, 1 + random.nextInt(table % 5 == 0 ? 200 : 12))
                    .mapToObj(i -> "`c" + i + "n\"é".repeat(random.nextInt(3) == 0 ? random.nextInt(50) : 0) + "` "
                            + TYPES.get(random.nextInt(TYPES.size())))
                    .collect(joining(",")));
            List<RowEncoder> encoders = encoders(shape, schema);
            for (int row = 0; row < 100; row++) {
                long seed = random.nextLong();
                StoredValue printed = encode(encoders.get(0), cells -> fill(cells, schema, new SplittableRandom(seed)));
                StoredValue typed = encode(encoders.get(1), cells -> fill(cells, schema, new SplittableRandom(seed)));
                typedRows += typed.schema().isPresent() ? 1 : 0;
                assertThat(typed.bytes()).isEqualTo(printed.bytes());
                assertThat(typed.dated(7, 0).bytes())
                        .isEqualTo(printed.dated(7, 0).bytes());
                if (shape == RuleSpec.Shape.HASH) {
                    Function<byte[], byte[]> wanted = printed.fields();
                    Function<byte[], byte[]> found = typed.fields();
                    Stream.concat(schema.names().stream(), Stream.of("absent"))
                            .map(name -> name.getBytes(UTF_8))
                            .forEach(name -> assertThat(found.apply(name)).isEqualTo(wanted.apply(name)));
                }
            }
        }
        assertThat(typedRows).isEqualTo(6000);
    }

    @Test
    void aValueThatIsSpelledOtherwiseThanItsTypePrintsKeepsItsSpelling() {
        RowEncoder typed =
                encoders(RuleSpec.Shape.JSON, Schema.parse("c0 double")).get(1);
        assertThat(encode(typed, row -> row.cell(0).set("1.50"))).hasToString("{\"c0\":1.50,\"filled\":1.50}");
    }

    @Test
    void limitsAndBadTextGoByThePrintedValue() {
        RowEncoder typed =
                encoders(RuleSpec.Shape.JSON, Schema.parse("c0 int, s string")).get(1);
        int fifth = Limits.VALUE_BYTES / 5;
        assertThat(encode(typed, row -> row.cell(1).set("x".repeat(4 * fifth))).string().length)
                .isGreaterThan(4 * fifth);
        assertThatThrownBy(() -> encode(typed, row -> row.cell(1).set(new byte[fifth])))
                .hasMessageContaining("over the limit");
        assertThatThrownBy(() -> encode(typed, row -> row.cell(1).set(new byte[] {'a', -1})))
                .hasMessageContaining("not UTF-8");
    }

    /** One that prints, and one that makes typed rows. */
    private static List<RowEncoder> encoders(RuleSpec.Shape shape, Schema schema) {
        List<RuleSpec.FieldSpec> fields = new ArrayList<>(List.of(RuleSpec.FieldSpec.EVERY_COLUMN));
        if (schema.indexOf("c0") >= 0) {
            fields.add(new RuleSpec.FieldSpec("filled", "${c0|default:0}"));
        }
        Recipe recipe =
                new Recipe(new RuleSpec("k", shape, "", fields, null, null), schema, List.of(), new KeyPattern("", ""));
        return List.of(new RowEncoder(recipe), new RowEncoder(recipe.storedAs(new BuiltinStore(RowFormat.TYPED))));
    }

    private static StoredValue encode(RowEncoder encoder, Consumer<Row> filler) {
        filler.accept(encoder.rowFor(FILE));
        assertThat(encoder.encode()).isTrue();
        return encoder.entry().value();
    }

    private static void fill(Row row, Schema schema, SplittableRandom random) {
        for (int i = 0; i < schema.size(); i++) {
            Cell cell = row.cell(i);
            set(schema.column(i).type(), random, cell);
            int chance = random.nextInt(8);
            if (chance == 0) {
                cell.setNull();
            } else if (chance == 1) {
                cell.set(cell.toBytes());
            }
        }
    }

    private static void set(ColumnType type, SplittableRandom random, Cell cell) {
        long number = random.nextLong() >> random.nextInt(64);
        double real = List.of(
                        Double.longBitsToDouble(number),
                        random.nextDouble(),
                        number / 1000.0,
                        Double.NEGATIVE_INFINITY,
                        -0.0)
                .get(random.nextInt(5));
        switch (type.kind()) {
            case BOOLEAN -> ValueText.printBoolean(number > 0, cell);
            case INT, BIGINT -> cell.set(type.kind() == Kind.INT ? (int) number : number);
            case FLOAT -> ValueText.printFloat((float) real, cell);
            case DOUBLE -> ValueText.printDouble(real, cell);
            case DECIMAL ->
                ValueText.printDecimal(number % Digits.powerOfTen(Math.min(18, type.precision())), type.scale(), cell);
            case DATE -> ValueText.printDate((int) number, cell);
            case TIMESTAMP ->
                ValueText.printTimestamp(
                        number >> 20, random.nextInt(1000) * (int) Digits.powerOfTen(random.nextInt(7)), cell);
            case STRING ->
                cell.set(random.ints(random.nextInt(6), 0, PIECES.size())
                        .mapToObj(PIECES::get)
                        .collect(joining()));
            case BINARY -> cell.set(Arrays.copyOf(Longs.toByteArray(number), random.nextInt(12)));
            default -> cell.set("[" + number + "]");
        }
    }
}
