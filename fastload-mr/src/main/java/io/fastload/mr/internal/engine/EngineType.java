package io.fastload.mr.internal.engine;

import org.apache.hadoop.conf.Configuration;

/** An engine that a plug-in brings. */
public interface EngineType {
    /** In lower case. */
    String name();

    Engine open(Configuration configuration);
}
