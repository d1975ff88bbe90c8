package io.fastload.mr.internal.engines;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.fastload.mr.internal.engine.Engine;
import io.fastload.mr.internal.engine.EngineType;
import io.fastload.mr.internal.engines.mapreduce.MapReduceEngine;
import io.fastload.rules.Spelling;
import io.fastload.rules.type.Column;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/** Where engines are registered. The Hadoop setting {@code fastload.engine} chooses one by name. */
public final class Engines {
    private static final String SETTING = "fastload.engine";
    private static final String USUAL = "mapreduce";

    private Engines() {}

    public static Engine of(Configuration configuration) {
        String name = configuration.getTrimmed(SETTING, USUAL);
        if (Column.fold(name).equals(USUAL)) {
            return new MapReduceEngine(configuration);
        }
        Map<String, EngineType> others = Maps.uniqueIndex(
                ServiceLoader.load(EngineType.class, Engines.class.getClassLoader()), EngineType::name);
        return Optional.ofNullable(others.get(Column.fold(name)))
                .orElseThrow(() -> new FastLoadException(
                        Fault.USAGE, Spelling.unknown("engine", name, Sets.union(Set.of(USUAL), others.keySet()))))
                .open(configuration);
    }
}
