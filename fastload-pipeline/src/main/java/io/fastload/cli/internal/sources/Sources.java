package io.fastload.cli.internal.sources;

import io.fastload.cli.internal.source.SourceContext;
import io.fastload.cli.internal.source.SourceType;
import io.fastload.cli.internal.sources.files.FilesSourceType;
import io.fastload.cli.internal.sources.hive.HiveSourceType;
import io.fastload.cli.internal.sources.lake.LakeSourceType;
import io.fastload.mr.source.Input;
import io.fastload.mr.source.Source;
import io.fastload.mr.source.internal.SourceSpec;
import io.fastload.mr.source.internal.lake.LakeSpec;
import io.fastload.rules.type.Schema;
import java.util.List;
import java.util.Optional;

/** Where kinds of source are registered. */
public final class Sources {
    public static final List<SourceType<?>> TYPES =
            List.of(new HiveSourceType(), new FilesSourceType(), new LakeSourceType());

    private Sources() {}

    public static Source open(SourceSpec spec, SourceContext context) {
        return open(typeOf(spec), spec, context);
    }

    /** As {@link SourceType#columns}. */
    public static Optional<Schema> columns(SourceSpec spec, SourceContext context) {
        return columns(typeOf(spec), spec, context);
    }

    /** As {@link LakeSourceType#recognize}. */
    public static Optional<LakeSpec> lakeAt(String name, SourceContext context) {
        return LakeSourceType.recognize(name, context);
    }

    public static Input outline(LakeSpec spec, SourceContext context) {
        return new LakeSourceType().open(spec, context).outline();
    }

    private static SourceType<?> typeOf(SourceSpec spec) {
        return TYPES.stream()
                .filter(type -> type.specType().isInstance(spec))
                .findFirst()
                .orElseThrow();
    }

    private static <S extends SourceSpec> Source open(SourceType<S> type, SourceSpec spec, SourceContext context) {
        return type.open(type.specType().cast(spec), context);
    }

    private static <S extends SourceSpec> Optional<Schema> columns(
            SourceType<S> type, SourceSpec spec, SourceContext context) {
        return type.columns(type.specType().cast(spec), context);
    }
}
