package io.fastload.mr.source.parquet;

import io.fastload.mr.source.ColumnMatch;
import io.fastload.mr.source.Conversion;
import io.fastload.mr.source.DetourException;
import io.fastload.mr.source.internal.FieldRef;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Kind;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.Type;

/** What the fields of a file are called now. One that the table no longer has gets a name that nothing asks for. */
final class FieldNames {
    private static final String GONE = "\0gone ";

    private final IdentityHashMap<Type, String> names = new IdentityHashMap<>();
    private final boolean byId;

    private FieldNames(boolean byId) {
        this.byId = byId;
    }

    /** @param refs one for each of the columns */
    static Function<Type, String> of(GroupType file, List<Column> columns, List<FieldRef> refs) {
        FieldNames found = new FieldNames(file.getFields().stream().anyMatch(field -> field.getId() != null));
        if (!found.byId
                && refs.stream().anyMatch(ref -> ref.id() != null)
                && refs.stream().allMatch(ref -> ref.names().isEmpty())) {
            throw DetourException.export(
                    "a file has no field ids, and the table has no mapping of names for such files");
        }
        found.matchFields(file, columns, refs);
        return field -> found.names.getOrDefault(field, GONE + field.getName());
    }

    private void matchFields(GroupType group, List<Column> columns, List<FieldRef> refs) {
        for (int i = 0; i < refs.size(); i++) {
            FieldRef ref = refs.get(i);
            Optional<Type> field = group.getFields().stream()
                    .filter(each -> !names.containsKey(each) && matches(each, ref))
                    .findFirst();
            if (field.isPresent()) {
                names.put(field.get(), columns.get(i).name());
                matchInside(field.get(), columns.get(i).type(), ref);
            }
        }
    }

    private boolean matches(Type field, FieldRef ref) {
        if (byId && ref.id() != null) {
            return field.getId() != null && field.getId().intValue() == ref.id();
        }
        return ColumnMatch.find(ref.names(), field.getName()) >= 0;
    }

    private void matchInside(Type field, ColumnType type, FieldRef ref) {
        if (field.isPrimitive() || !type.kind().isNested()) {
            return;
        }
        GroupType group = field.asGroupType();
        Kind stored = ParquetTypes.ofValue(group).kind();
        if (type.kind() == Kind.ARRAY && group.isRepetition(Type.Repetition.REPEATED) && stored == Kind.STRUCT) {
            matchInside(group, type.child(0), ref.children().get(0));
        } else if (stored != type.kind()) {
            throw Conversion.mismatch(ParquetTypes.ofValue(group), type);
        } else if (stored == Kind.STRUCT) {
            matchFields(group, type.children(), ref.children());
        } else if (stored == Kind.ARRAY && ParquetTypes.isOwnElement(group)) {
            matchInside(group.getType(0), type.child(0), ref.children().get(0));
        } else {
            for (int i = 0; i < ref.children().size(); i++) {
                matchInside(
                        group.getType(0).asGroupType().getType(i),
                        type.child(i),
                        ref.children().get(i));
            }
        }
    }
}
