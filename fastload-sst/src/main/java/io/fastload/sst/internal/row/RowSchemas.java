package io.fastload.sst.internal.row;

import static java.util.stream.Collectors.toMap;

import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Finds the schema that a typed row names. */
public interface RowSchemas {
    RowSchemas NONE = of(List.of());

    /** @throws FastLoadException if there is no such schema */
    RowPrinter printerOf(int id);

    /** @throws FastLoadException if two different ones have the same id */
    static RowSchemas of(Collection<RowSchema> schemas) {
        Map<Integer, RowPrinter> printers = schemas.stream()
                .distinct()
                .collect(toMap(RowSchema::id, RowPrinter::new, (one, other) -> {
                    throw new FastLoadException(
                            Fault.DATA,
                            "two sets of fields have the same hash, so one version cannot have both. Load the whole table with submit --rebuild");
                }));
        return id -> {
            RowPrinter printer = printers.get(id);
            if (printer == null) {
                throw new FastLoadException(
                        ErrorCode.VERSION_DAMAGED, "a value names the schema " + id + ", which no manifest lists");
            }
            return printer;
        };
    }
}
