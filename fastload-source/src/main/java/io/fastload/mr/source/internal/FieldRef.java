package io.fastload.mr.source.internal;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a table's column, or a part of one, is found in a file whatever it has been called since.
 *
 * @param id null if files are not matched by ids
 * @param names what a file without ids may call it
 * @param children in the order of the type's own
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record FieldRef(@Nullable Integer id, List<String> names, List<FieldRef> children) {
    /** Of a column that no file has. */
    public static final FieldRef NOWHERE = new FieldRef(null, List.of(), List.of());

    public FieldRef {
        names = requireNonNullElse(names, List.of());
        children = requireNonNullElse(children, List.of());
    }
}
