package io.fastload.mr.hadoop.internal;

import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;

/** FastLoad's choices of Hadoop settings. What the user gave with -D wins over them, and they win over the cluster's files. */
public final class Choices {
    /** The source of a setting that was given with -D. */
    public static final String FROM_USER = "the command line";

    private Choices() {}

    public static boolean isFromUser(Configuration configuration, String name) {
        String[] sources = configuration.getPropertySources(name);
        return sources != null && Arrays.asList(sources).contains(FROM_USER);
    }

    public static void choose(Configuration configuration, String name, Object value) {
        if (!isFromUser(configuration, name)) {
            configuration.set(name, value.toString());
        }
    }

    /** A choice that a cluster's containers do not get. */
    public static void chooseForClient(Configuration configuration, String name, Object value) {
        if (!isFromUser(configuration, name)) {
            configuration.set(name, value.toString(), JobXml.CLIENT_ONLY);
        }
    }
}
