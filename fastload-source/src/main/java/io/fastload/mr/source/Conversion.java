package io.fastload.mr.source;

import io.fastload.mr.source.internal.FileTypes;
import io.fastload.rules.BadRowException;
import io.fastload.rules.Spelling;
import io.fastload.rules.row.Cell;
import io.fastload.rules.text.CellParser;
import io.fastload.rules.text.ValueText;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Kind;
import java.util.function.Consumer;

/** Turns a value that a file holds in one type into the type that its column has now. */
public enum Conversion {
    /** Only the changes that Hive makes the same way in every format. For any other, Hive must export. */
    AS_HIVE,
    /** Any value that the wanted type holds unchanged. One that it does not makes a bad row. */
    AS_DECLARED;

    /** The step for a cell that is not NULL. Both types are scalars, or they do not fit. */
    public Consumer<Cell> between(ColumnType stored, ColumnType wanted) {
        Kind from = stored.kind();
        Kind to = wanted.kind();
        if (stored.equals(FileTypes.VOID)) {
            return Cell::setNull;
        }
        if (from.isNested()
                || to.isNested()
                || from == Kind.UNSUPPORTED
                || (this == AS_HIVE && stored.equals(FileTypes.TIME))) {
            return refusal(stored, wanted);
        }

        if (to.isString() && (stored.equals(wanted) || (this == AS_HIVE && (from.isString() || from.isInteger())))) {
            return cell -> ValueText.fitString(wanted, cell);
        }
        if (keeps(stored, wanted)) {
            return cell -> {};
        }
        if (from == Kind.FLOAT && to == Kind.DOUBLE) {
            return cell -> ValueText.printDouble(ValueText.readFloat(cell), cell);
        }
        boolean widens = (from.isInteger() && to == Kind.DOUBLE)
                || (from == Kind.DECIMAL
                        && to == Kind.DECIMAL
                        && wanted.scale() >= stored.scale()
                        && wanted.precision() - wanted.scale() >= stored.precision() - stored.scale());
        if ((this == AS_HIVE && !widens) || to == Kind.BINARY) {
            return refusal(stored, wanted);
        }
        String format = from.isNumber() && to.isNumber() ? "0.0" : null;
        CellParser parser = this == AS_HIVE ? new CellParser(wanted, format) : CellParser.exact(wanted, format);
        if (from.isFloatingPoint() && (to.isInteger() || (to == Kind.DECIMAL && wanted.scale() == 0))) {
            return cell -> {
                printWhole(from, cell);
                parser.parse(cell);
            };
        }
        return parser::parse;
    }

    /** Whether a scalar is the same in the wanted type, but for a char's padding and a varchar's length. */
    public static boolean keeps(ColumnType stored, ColumnType wanted) {
        Kind from = stored.kind();
        Kind to = wanted.kind();
        return stored.equals(wanted)
                || (from.isInteger() && to.isInteger() && from.compareTo(to) < 0)
                || ((from.isString() || from == Kind.BINARY) && (to == Kind.BINARY || to == Kind.STRING));
    }

    /** For ids that a tool such as pandas made floating-point. Past its mantissa, such a number stands for several whole ones. */
    private static void printWhole(Kind kind, Cell cell) {
        double value = kind == Kind.FLOAT ? ValueText.readFloat(cell) : ValueText.readDouble(cell);
        if (value != Math.rint(value)) {
            throw new BadRowException(Spelling.quote(cell.text()) + " is not a whole number");
        }
        if (Math.abs(value) >= (kind == Kind.FLOAT ? 0x1p24 : 0x1p53)) {
            throw new BadRowException(Spelling.quote(cell.text()) + " is too large for the file's "
                    + ColumnType.of(kind) + " to have kept its last digits");
        }
        cell.set((long) value);
    }

    /** The step for types that do not fit. A column of NULLs fits any, so a file outside Hive is refused only at a value. */
    public Consumer<Cell> refusal(ColumnType stored, ColumnType wanted) {
        if (this == AS_HIVE) {
            throw mismatch(stored, wanted);
        }
        return cell -> {
            throw mismatch(stored, wanted);
        };
    }

    public static DetourException mismatch(ColumnType stored, ColumnType wanted) {
        return DetourException.export("a file holds " + stored + " where the column is " + wanted);
    }
}
