package io.fastload.collect.topic;

import com.google.common.collect.Maps;
import io.fastload.collect.format.Format;
import io.fastload.collect.format.Part;
import io.fastload.rules.RuleException;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Refuses, with a {@link RuleException}, a change of a topic that would leave old packets or old partitions unreadable. */
public final class Evolution {
    private Evolution() {}

    public static void requireReadsOldPackets(TopicSpec before, TopicSpec after) {
        if (!before.format().equals(after.format())) {
            throw breaks("format", "the format was " + before.format());
        }
        Format format = Format.named(after.format());
        List<Part> old = format.parts(before.description());
        List<Part> now = format.parts(after.description());
        Map<String, Part> oldByName = Maps.uniqueIndex(old, Part::name);
        List<String> newGroups = new ArrayList<>();
        for (int i = 0; i < now.size(); i++) {
            Part part = now.get(i);
            if (format.isPositional() && i < old.size() && !old.get(i).name().equals(part.name())) {
                throw breaks(
                        part.setting(),
                        "field " + part.name() + " is where " + old.get(i).name()
                                + " was, and new fields go at the end");
            }
            Part was = oldByName.get(part.name());
            if (was != null) {
                requireSame(was, part);
            } else if (!part.optional() && newGroups.stream().noneMatch(part.name()::startsWith)) {
                throw breaks(part.setting(), "the new field " + part.name() + " has no default");
            } else if (part.repeats()) {
                newGroups.add(part.name() + ".");
            }
        }
        if (format.isPositional() && now.size() < old.size()) {
            throw breaks("fields", "field " + old.get(now.size()).name() + " is gone");
        }
    }

    /** A new field may take over a short name, such as {@code uin} for {@code users.uin}, and so change columns and rules that nobody touched. */
    public static void requireSameMeanings(TopicSpec before, TopicSpec after) {
        Map<String, Table> old = Maps.uniqueIndex(new Topic(before).tables(), Table::name);
        for (Table table : new Topic(after).tables()) {
            Table was = old.get(table.name());
            if (was != null) {
                Maps.difference(was.meanings(), table.meanings())
                        .entriesDiffering()
                        .forEach((name, fields) -> {
                            throw RuleException.at(
                                    "emit",
                                    "in " + table.name() + ", " + name + " stood for field " + fields.leftValue()
                                            + ", and would stand for " + fields.rightValue()
                                            + ". Give the new field another name or, if that is meant, pass --force");
                        });
            }
        }
    }

    /** Every column that the table has had must keep its type, since its files do. */
    public static void requireSameTypes(String table, Schema ever, Schema now, String setting) {
        for (Column column : now.columns()) {
            ever.find(column.name())
                    .filter(old -> !old.type().equals(column.type()))
                    .ifPresent(old -> {
                        throw RuleException.at(
                                setting,
                                "old partitions of " + table + " could not be read: its column " + column.name()
                                        + " is " + old.type() + ", and would be " + column.type()
                                        + ". Give the column or the table a new name or, if the table has no rows yet, pass --force");
                    });
        }
    }

    public static void requireOldColumns(String table, Schema before, Schema now, String setting) {
        for (Column column : before.columns()) {
            if (now.indexOf(column.name()) < 0) {
                throw RuleException.at(
                        setting,
                        "column " + column.name() + " of " + table
                                + " would be NULL from now on. If that is meant, pass --force");
            }
        }
    }

    private static void requireSame(Part was, Part part) {
        String what = part.name().isEmpty() ? "the format's settings were " : "field " + part.name() + " was ";
        if (!was.shape().equals(part.shape())) {
            throw breaks(part.setting(), what + was.shape() + ", and would be " + part.shape());
        }
        if (was.optional() && !part.optional()) {
            throw breaks(part.setting(), "field " + part.name() + " had a default");
        }
    }

    private static RuleException breaks(String setting, String why) {
        return RuleException.at(
                setting, "old packets could not be read: " + why + ". If the old description was wrong, pass --force");
    }
}
