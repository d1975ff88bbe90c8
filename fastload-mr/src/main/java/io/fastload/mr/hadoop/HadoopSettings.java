package io.fastload.mr.hadoop;

import io.fastload.mr.hadoop.internal.Choices;
import io.fastload.mr.hadoop.internal.S3Access;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** Hadoop's settings. What the user gave with -D wins over FastLoad's choices, and those win over the cluster's files. */
public final class HadoopSettings {

    /** A Kerberos login that does not need kinit. */
    public record Keytab(String principal, String file) {}

    private HadoopSettings() {}

    /** Reads the files on the class path, where the launcher puts HADOOP_CONF_DIR, and logs in. */
    public static Configuration load(Map<String, String> given, @Nullable Keytab keytab) {
        try {
            Configuration configuration = new JobConf();
            given.forEach((name, value) -> configuration.set(name, value, Choices.FROM_USER));
            Choices.chooseForClient(configuration, "fs.file.impl", PlainLocalFileSystem.class.getName());
            // Its shutdown hook would close them under a command that is cleaning up after a signal.
            Choices.chooseForClient(configuration, "fs.automatic.close", false);
            Choices.chooseForClient(configuration, "hadoop.kerberos.keytab.login.autorenewal.enabled", true);
            // By default a cluster that is down is waited for, in silence, for a quarter of an hour.
            Choices.chooseForClient(configuration, "yarn.resourcemanager.connect.max-wait.ms", 60_000);
            Choices.chooseForClient(configuration, "yarn.resourcemanager.connect.retry-interval.ms", 5_000);
            Choices.chooseForClient(configuration, "ipc.client.connect.max.retries.on.timeouts", 3);
            // Closing a small file often comes before its block is reported, and by default then costs 400 ms.
            Choices.choose(configuration, "dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 10);
            Choices.choose(configuration, "dfs.client.block.write.locateFollowingBlock.retries", 13);
            if (keytab != null) {
                Choices.choose(configuration, "hadoop.security.authentication", "kerberos");
            }
            S3Access.refuseUnlessConfigured(configuration);
            UserGroupInformation.setConfiguration(configuration);
            if (keytab != null) {
                UserGroupInformation.loginUserFromKeytab(keytab.principal(), keytab.file());
            }
            return configuration;
        } catch (IOException e) {
            throw FastLoadException.wrap(
                    Fault.UNAVAILABLE,
                    "cannot log in to Kerberos with " + (keytab == null ? "the ticket cache" : keytab.file()),
                    e);
        } catch (RuntimeException e) {
            throw FastLoadException.wrap(Fault.USAGE, "cannot use Hadoop's settings", e);
        }
    }

    public static boolean isLocal(Configuration configuration) {
        return configuration
                .get(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME)
                .equals(MRConfig.LOCAL_FRAMEWORK_NAME);
    }
}
