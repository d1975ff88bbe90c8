package io.fastload.mr.internal.write;

import io.fastload.sst.internal.row.RowPrinter;
import io.fastload.sst.internal.row.RowSchema;
import io.fastload.sst.layout.StoredValue;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A sum over keys and values, by which a rollback keeps its rows out. It is of the values as they are printed, so it does not depend on how they
 * are stored, and is the one that release 0.1 gave. Nor does it depend on how they are shared among tasks and files.
 */
final class RowSum {
    private final @Nullable RowPrinter printer;
    private final CRC32C crc = new CRC32C();
    private byte[] printed = {};
    private long sum;

    /** @param schema that of the typed rows. Null for a fold, whose sum nobody uses */
    RowSum(@Nullable RowSchema schema) {
        printer = schema == null ? null : new RowPrinter(schema);
    }

    void add(byte[] bytes, int key, int keyLength, int valueLength) {
        crc.reset();
        if (printer != null && StoredValue.isTypedRow(bytes[key + keyLength])) {
            int room = (int) (keyLength + 1 + printer.mostBytes(valueLength));
            if (room > printed.length) {
                printed = new byte[room + room / 2];
            }
            System.arraycopy(bytes, key, printed, 0, keyLength);
            printed[keyLength] =
                    printer.schema().shape() == RowSchema.Shape.HASH ? StoredValue.HASH : StoredValue.STRING;
            crc.update(printed, 0, printer.print(bytes, key + keyLength + 1, printed, keyLength + 1));
        } else {
            crc.update(bytes, key, keyLength + valueLength);
        }
        // Squared, because in a plain sum of such checksums two keys could swap their values unnoticed.
        sum += crc.getValue() * (crc.getValue() + 1);
    }

    long value() {
        return sum;
    }
}
