package io.fastload.rules.mapping;

import io.fastload.rules.BadRowException;
import io.fastload.rules.Limits;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.rules.internal.print.Form;
import io.fastload.rules.row.ByteBuilder;
import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import io.fastload.rules.template.Scope;
import io.fastload.rules.template.Template;
import io.fastload.rules.text.ValueText;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.Kind;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The compiled rules of a list, set or sorted set: what member a row gives, with what score, and where it goes among the others. */
public final class Gathering {
    private static final Pattern NUMBER = Pattern.compile("[+-]?((\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?)");
    private static final Pattern INFINITE = Pattern.compile("(?i)[+-]?inf(inity)?");
    private static final double NANOS = 1e9;

    private record Sorter(Template column, OrderedBytes bytes, boolean nullsFirst) {}

    private final Template member;
    private final @Nullable Template score;
    private final List<Sorter> order = new ArrayList<>();

    Gathering(RuleSpec spec, RuleSpec.Gather gather, Template member, Scope scope) {
        this.member = member;
        String scoring = gather.score();
        score = scoring == null ? null : RuleException.in("value.score", () -> score(scoring, scope));
        for (SortColumn column : gather.orderBy()) {
            order.add(RuleException.in("value.order_by", () -> {
                Template template = Template.ofColumn(column.name(), scope);
                if (template.type().kind().isString()
                        && scoring != null
                        && Template.names(scoring).stream()
                                .anyMatch(name -> Column.fold(name).equals(Column.fold(column.name())))) {
                    throw new RuleException("column " + column.name()
                            + " gives the score, and is a string, so \"9\" would be above \"10\". Declare it as a number, as in source.columns: \""
                            + column.name() + " double\"");
                }
                return new Sorter(
                        template,
                        new OrderedBytes(column.name(), template.type(), column.descending()),
                        column.nullsFirst());
            }));
        }
        // Ties go by the member: by its type here, and then by its bytes.
        Kind kind = member.type().kind();
        if ((spec.shape() == RuleSpec.Shape.LIST || gather.limit() != null) && (kind.isNumber() || kind.isTime())) {
            order.add(new Sorter(member, new OrderedBytes("", member.type(), false), false));
        }
    }

    public void appendMember(Row row, ByteBuilder out) {
        int start = out.length();
        member.appendWhole("the member", row, out);
        if (out.length() - start > Limits.MEMBER_BYTES) {
            throw new BadRowException("the member is over the limit of " + (Limits.MEMBER_BYTES >> 10) + " KiB");
        }
    }

    /** A date or a timestamp counts in seconds since 1970. It is 0 for a list or set. */
    public double score(Row row) {
        if (score == null) {
            return 0;
        }
        Cell cell = score.evaluate(row);
        if (cell.isNull()) {
            throw new BadRowException("the score is NULL");
        }
        if (score.type().kind().isTime()) {
            LocalDateTime time = ValueText.readTime(cell);
            return time.toEpochSecond(ZoneOffset.UTC) + time.getNano() / NANOS;
        }
        if (cell.form() != Form.TEXT && !Double.isNaN(ValueText.readDouble(cell))) {
            return ValueText.readDouble(cell) + 0.0;
        }
        String text = cell.text().strip();
        if (NUMBER.matcher(text).matches()) {
            // Adding zero turns -0.0 into 0.0, which Redis takes as equal.
            return Double.parseDouble(text) + 0.0;
        }
        if (INFINITE.matcher(text).matches()) {
            return text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        throw new BadRowException("the score " + Spelling.quote(text) + " is not a number");
    }

    /** Appends bytes that are less for the row that comes first. */
    public void appendOrder(Row row, ByteBuilder out) {
        for (Sorter sorter : order) {
            Cell cell = sorter.column().evaluate(row);
            if (cell.isTextOver(Limits.RANK_BYTES)) {
                throw new BadRowException("a column of order_by is over the limit of " + Limits.RANK_BYTES + " bytes");
            }
            out.append(!cell.isNull() ? 1 : sorter.nullsFirst() ? 0 : 2);
            if (!cell.isNull()) {
                sorter.bytes().append(cell, out);
            }
        }
    }

    private static Template score(String text, Scope scope) {
        Template template = Template.compile(text, scope);
        Kind kind = template.type().kind();
        if (!kind.isNumber() && !kind.isTime() && !kind.isString()) {
            throw new RuleException("a score is a number, a date or a timestamp, and this is " + template.type());
        }
        return template;
    }
}
