package io.fastload.rules.mapping;

import com.google.common.base.Utf8;
import io.fastload.rules.BadRowException;
import io.fastload.rules.row.ByteBuilder;
import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import io.fastload.rules.text.ValueText;
import io.fastload.rules.text.internal.Parts;
import io.fastload.rules.type.ColumnType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;

/** Writes fields as a MessagePack map. Decimals, dates and timestamps are strings, since MessagePack has no exact type for them. */
final class MessagePackValue {
    private final Field[] fields;
    private final MessageBufferPacker packer = MessagePack.newDefaultBufferPacker();

    MessagePackValue(Field[] fields) {
        this.fields = fields;
    }

    void append(Row row, ByteBuilder out) {
        packer.clear();
        try {
            packer.packMapHeader(fields.length);
            for (Field field : fields) {
                packer.packRawStringHeader(field.nameBytes().length).writePayload(field.nameBytes());
                Cell value = field.evaluate(row);
                try {
                    pack(field.type(), value);
                } catch (BadRowException e) {
                    throw e.inColumn(field.name());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out.append(packer.toByteArray());
    }

    private void pack(ColumnType type, Cell cell) throws IOException {
        if (cell.isNull()) {
            packer.packNil();
            return;
        }
        switch (type.kind()) {
            case BOOLEAN -> packer.packBoolean(cell.text().equals("true"));
            case TINYINT, SMALLINT, INT, BIGINT -> packer.packLong(ValueText.readInteger(cell));
            case FLOAT -> packer.packFloat(ValueText.readFloat(cell));
            case DOUBLE -> packer.packDouble(ValueText.readDouble(cell));
            case BINARY ->
                packer.packBinaryHeader(cell.length()).writePayload(cell.array(), cell.start(), cell.length());
            case ARRAY, MAP, STRUCT -> packNested(type, cell);
            default -> {
                if (!Utf8.isWellFormed(cell.array(), cell.start(), cell.length())) {
                    throw new BadRowException("a string is not UTF-8, so MessagePack cannot hold it");
                }
                packer.packRawStringHeader(cell.length()).writePayload(cell.array(), cell.start(), cell.length());
            }
        }
    }

    private void packNested(ColumnType type, Cell nested) throws IOException {
        record Part(@Nullable String name, ColumnType type, Cell value) {}
        List<Part> parts = new ArrayList<>();
        Parts.forEach(type, nested, (name, partType, value) -> {
            Cell kept = new Cell();
            kept.set(value);
            parts.add(new Part(name, partType, kept));
        });
        if (Parts.isArray(nested)) {
            packer.packArrayHeader(parts.size());
        } else {
            packer.packMapHeader(parts.size());
        }
        for (Part part : parts) {
            if (part.name() != null) {
                packer.packString(part.name());
            }
            pack(part.type(), part.value());
        }
    }
}
