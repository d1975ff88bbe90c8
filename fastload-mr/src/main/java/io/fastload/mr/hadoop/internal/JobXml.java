package io.fastload.mr.hadoop.internal;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/**
 * The settings that go to a cluster: those of its own files, of the user and of the job. A cluster of another version has
 * its own defaults, and may lack the classes or fail on the units that the client's defaults name.
 */
public final class JobXml {
    /** The source to give a setting that is for this process alone. */
    public static final String CLIENT_ONLY = "FastLoad's client";

    /** Hadoop's client notes under this prefix which of its classes speaks each protocol. */
    private static final String RPC_ENGINES = "rpc.engine.";

    private JobXml() {}

    public static void write(Configuration job, OutputStream out) throws IOException {
        Configuration sent = new Configuration(job);
        for (Map.Entry<String, String> setting : job) {
            if (isTheClients(setting.getKey(), job)) {
                sent.unset(setting.getKey());
            }
        }
        sent.writeXml(out);
    }

    static boolean isTheClients(String name, Configuration job) {
        String[] sources = job.getPropertySources(name);
        String source = sources == null || sources.length == 0 ? "" : sources[sources.length - 1];
        // A default is a resource in one of Hadoop's jars, and so is known by its bare name.
        return name.startsWith(RPC_ENGINES) || source.equals(CLIENT_ONLY) || source.matches("[\\w-]+-default\\.xml");
    }
}
