package io.fastload.sst.internal.sink;

import com.google.common.base.Utf8;
import io.fastload.rules.row.ByteBuilder;
import io.fastload.rules.row.Cell;
import io.fastload.rules.text.JsonText;
import io.fastload.rules.type.Kind;
import io.fastload.sst.layout.Member;
import io.fastload.sst.layout.ScoreText;
import io.fastload.sst.layout.StoredValue;
import java.util.List;

/** Writes a hash or a collection as the JSON that {@code dump} prints. Bytes that are not UTF-8 become an object with their Base64. It serves one thread. */
public final class ValueJson {
    private final Cell cell = new Cell();

    public void append(StoredValue value, ByteBuilder out) {
        out.append(value.isHash() ? '{' : '[');
        if (value.isHash()) {
            appendFields(value.bytes(), value.contentStart(), out);
        }
        for (Member member : value.isHash() ? List.<Member>of() : value.members()) {
            JsonText.separate(out);
            boolean scored = value.type() == StoredValue.ZSET;
            if (scored) {
                out.append("{\"member\":");
            }
            appendText(member.name(), out);
            if (scored) {
                String score = ScoreText.of(member.score());
                out.append(",\"score\":" + (Double.isInfinite(member.score()) ? '"' + score + '"' : score) + "}");
            }
        }
        out.append(value.isHash() ? '}' : ']');
    }

    private void appendText(byte[] bytes, ByteBuilder out) {
        cell.set(bytes);
        appendCell(out);
    }

    private void appendFields(byte[] hash, int start, ByteBuilder out) {
        for (int at = start; at < hash.length; ) {
            JsonText.separate(out);
            at = StoredValue.readPart(hash, at, cell);
            JsonText.appendKey(Kind.STRING, cell, out);
            at = StoredValue.readPart(hash, at, cell);
            appendCell(out);
        }
    }

    private void appendCell(ByteBuilder out) {
        if (cell.isAscii() || Utf8.isWellFormed(cell.array(), cell.start(), cell.length())) {
            JsonText.appendValue(Kind.STRING, cell, out);
            return;
        }
        out.append("{\"base64\":");
        JsonText.appendValue(Kind.BINARY, cell, out);
        out.append('}');
    }
}
