package io.fastload.rules.mapping;

import io.fastload.rules.BadRowException;
import io.fastload.rules.Limits;
import io.fastload.rules.row.ByteBuilder;
import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import io.fastload.rules.template.Scope;
import io.fastload.rules.template.internal.ColumnPath;

/** Turns a row's {@code duplicates.by} column into bytes, such that the row with the greatest bytes wins. NULL always loses. */
final class Rank {
    private final ColumnPath column;
    private final OrderedBytes bytes;

    Rank(RuleSpec.Winner winner, Scope scope) {
        column = new ColumnPath(winner.by(), scope);
        bytes = new OrderedBytes(winner.by(), column.type(), winner.keep() == RuleSpec.Keep.LOWEST);
    }

    void append(Row row, ByteBuilder out) {
        Cell cell = column.evaluate(row);
        if (cell.isTextOver(Limits.RANK_BYTES)) {
            throw new BadRowException("duplicates.by is over the limit of " + Limits.RANK_BYTES + " bytes");
        }
        if (!cell.isNull()) {
            bytes.append(cell, out);
        }
    }
}
