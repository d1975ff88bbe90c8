package io.fastload.cli.internal.sources.lake;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import io.fastload.cli.internal.source.AllowedFolders;
import io.fastload.cli.internal.source.PartitionSetting;
import io.fastload.cli.internal.source.SourceContext;
import io.fastload.cli.internal.source.SourceType;
import io.fastload.cli.internal.source.SourceVariables;
import io.fastload.cli.internal.yaml.Section;
import io.fastload.cli.internal.yaml.Setting;
import io.fastload.mr.source.SourceFiles;
import io.fastload.mr.source.hive.HiveCatalog;
import io.fastload.mr.source.internal.lake.LakeCatalog;
import io.fastload.mr.source.internal.lake.LakeFormat;
import io.fastload.mr.source.internal.lake.LakeSource;
import io.fastload.mr.source.internal.lake.LakeSpec;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.Schema;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;

/** An Iceberg or Delta table, by its name or its folder. */
public final class LakeSourceType implements SourceType<LakeSpec> {
    @Override
    public Class<LakeSpec> specType() {
        return LakeSpec.class;
    }

    @Override
    public List<String> selectors() {
        return Arrays.stream(LakeFormat.values()).map(LakeFormat::selector).toList();
    }

    @Override
    public List<String> settings() {
        return List.of("partition", "snapshot");
    }

    @Override
    public String otherSettingsHint() {
        return "is for another kind of source. The table knows how it is stored";
    }

    @Override
    public LakeSpec read(Section section, String selector, SourceVariables variables) {
        Setting setting = section.require(selector);
        String table = variables.expand(setting).strip();
        if (!LakeSpec.isLocation(table) && !table.matches("[^.]+(\\.[^.]+)+")) {
            throw setting.wrong(setting.label()
                    + " is a table's name, as in lake.dw.orders, or its folder, as in s3a://lake/orders or ./orders");
        }
        return new LakeSpec(
                LakeFormat.valueOf(Ascii.toUpperCase(selector)),
                LakeSpec.isLocation(table) ? setting.locate(table) : table,
                PartitionSetting.read(section, variables),
                section.find("snapshot").map(variables::expand).orElse(null));
    }

    @Override
    public LakeSource open(LakeSpec spec, SourceContext context) {
        Configuration hadoop = context.hadoop().get();
        AllowedFolders.Grant allowed = context.allowedFolders();
        if (!LakeSpec.isLocation(spec.table())) {
            return new LakeSource(spec, () -> locate(spec, context), file -> {}, hadoop);
        }
        if (allowed == null) {
            return new LakeSource(spec, spec::table, file -> {}, hadoop);
        }
        AllowedFolders folders = new AllowedFolders(allowed, spec.setting(), hadoop);
        folders.requireNamed(spec.table());
        folders.requireInside(spec.table());
        return new LakeSource(spec, spec::table, folders::requireInside, hadoop);
    }

    @Override
    public Optional<Schema> columns(LakeSpec spec, SourceContext context) {
        return Optional.of(open(spec, context).columns());
    }

    /** The table that a name in one of the site's catalogs stands for, or a location with a table's records. */
    public static Optional<LakeSpec> recognize(String name, SourceContext context) {
        if (!LakeSpec.isLocation(name)) {
            return Optional.of(new LakeSpec(LakeFormat.ICEBERG, name, Map.of(), null))
                    .filter(spec -> name.matches("[^.]+(\\.[^.]+){2,}")
                            && context.catalogs().containsKey(Column.fold(name.substring(0, name.indexOf('.')))));
        }
        try {
            org.apache.hadoop.fs.Path folder = new org.apache.hadoop.fs.Path(name);
            org.apache.hadoop.fs.FileSystem files =
                    folder.getFileSystem(context.hadoop().get());
            if (files.exists(folder.suffix("/_delta_log"))) {
                return Optional.of(new LakeSpec(LakeFormat.DELTA, name, Map.of(), null));
            }
            org.apache.hadoop.fs.Path records = folder.suffix("/metadata");
            boolean iceberg = name.endsWith(".metadata.json")
                    || (files.exists(records)
                            && files.listStatus(records, file -> file.getName().contains(".metadata.json")).length > 0);
            return iceberg ? Optional.of(new LakeSpec(LakeFormat.ICEBERG, name, Map.of(), null)) : Optional.empty();
        } catch (IOException e) {
            throw SourceFiles.failure(name, e);
        }
    }

    /** A name of two parts is in the site's Hive. */
    private static String locate(LakeSpec spec, SourceContext context) {
        List<String> parts = Splitter.on('.').limit(2).splitToList(spec.table());
        Supplier<LakeCatalog> catalog = context.catalogs().get(Column.fold(parts.get(0)));
        try {
            if (!parts.get(1).contains(".")) {
                return new HiveCatalog(context.hive().get())
                        .locate(spec.format(), spec.table(), context.hadoop().get());
            }
            if (catalog == null) {
                throw new RuleException(Spelling.unknown(
                                "catalog", parts.get(0), context.catalogs().keySet())
                        + "\nThe site file names them under catalogs");
            }
            return catalog.get()
                    .locate(spec.format(), parts.get(1), context.hadoop().get());
        } catch (RuleException e) {
            throw RuleException.at(spec.setting(), e.problem());
        }
    }
}
