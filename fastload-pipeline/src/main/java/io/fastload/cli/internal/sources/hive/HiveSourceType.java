package io.fastload.cli.internal.sources.hive;

import io.fastload.cli.internal.source.PartitionSetting;
import io.fastload.cli.internal.source.SourceContext;
import io.fastload.cli.internal.source.SourceType;
import io.fastload.cli.internal.source.SourceVariables;
import io.fastload.cli.internal.yaml.Section;
import io.fastload.cli.internal.yaml.Setting;
import io.fastload.mr.source.Source;
import io.fastload.mr.source.hive.HiveCatalog;
import io.fastload.mr.source.hive.HiveSource;
import io.fastload.mr.source.hive.HiveSpec;
import io.fastload.rules.type.Schema;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A Hive table, view or query. */
public final class HiveSourceType implements SourceType<HiveSpec> {
    private enum Read {
        AUTO,
        EXPORT
    }

    @Override
    public Class<HiveSpec> specType() {
        return HiveSpec.class;
    }

    @Override
    public List<String> selectors() {
        return List.of("hive", "query");
    }

    @Override
    public List<String> settings() {
        return List.of("partition", "read");
    }

    @Override
    public String otherSettingsHint() {
        return "is for another kind of source. Hive knows how its tables are stored";
    }

    @Override
    public HiveSpec read(Section section, String selector, SourceVariables variables) {
        boolean isQuery = selector.equals("query");
        if (isQuery) {
            section.forbid("is for a table. Put the condition in the query", "partition");
        }
        Map<String, List<String>> partition = PartitionSetting.read(section, variables);
        Setting text = section.require(selector);
        return new HiveSpec(
                isQuery ? variables.expandQuoted(text) : variables.expand(text),
                isQuery,
                partition,
                section.find("read").map(read -> read.choice(Read.class)).orElse(Read.AUTO) == Read.EXPORT);
    }

    @Override
    public Source open(HiveSpec spec, SourceContext context) {
        return new HiveSource(
                spec,
                context.hive().get(),
                context.stagingName(),
                context.hadoop().get());
    }

    @Override
    public Optional<Schema> columns(HiveSpec spec, SourceContext context) {
        return Optional.of(new HiveCatalog(context.hive().get())
                .columns(spec, context.hadoop().get()));
    }
}
