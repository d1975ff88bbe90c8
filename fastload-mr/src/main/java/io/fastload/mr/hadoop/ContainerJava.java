package io.fastload.mr.hadoop;

import io.fastload.mr.hadoop.internal.Choices;
import io.fastload.mr.hadoop.internal.JavaHome;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Has a job's containers start on Java 17, whichever Java the cluster's daemons have. */
final class ContainerJava {
    /** Before 3.5, the master's web server defines classes by reflection. */
    private static final String OPENS = "--add-opens=java.base/java.lang=ALL-UNNAMED";

    /** An entry in a list such as "A=1,JAVA_HOME=/opt/java". */
    private static final Pattern JAVA_HOME = Pattern.compile("(^|,)\\s*JAVA_HOME=[^,]*");

    private ContainerJava() {}

    static void apply(Configuration job) {
        job.set(MRJobConfig.MR_AM_COMMAND_OPTS, job.get(MRJobConfig.MR_AM_COMMAND_OPTS, "") + " " + OPENS);
        for (String options : List.of(MRJobConfig.MAP_JAVA_OPTS, MRJobConfig.REDUCE_JAVA_OPTS)) {
            job.set(options, job.get(options, job.get(JobConf.MAPRED_TASK_JAVA_OPTS, "")) + " " + OPENS);
        }
        String home = job.getTrimmed(JavaHome.SETTING, "");
        if (home.isEmpty()) {
            return;
        }
        for (String variables : List.of(MRJobConfig.MR_AM_ENV, MRJobConfig.MAP_ENV, MRJobConfig.REDUCE_ENV)) {
            if (!(Choices.isFromUser(job, variables) && hasJavaHome(job, variables))) {
                // This form leaves the cluster's other variables as they are.
                Choices.choose(job, variables + ".JAVA_HOME", home);
            }
        }
        // Hadoop would join the administrator's value and this one with a colon.
        for (String variables : List.of(MRJobConfig.MR_AM_ADMIN_USER_ENV, MRJobConfig.MAPRED_ADMIN_USER_ENV)) {
            if (hasJavaHome(job, variables)) {
                job.set(variables, JAVA_HOME.matcher(job.getRaw(variables)).replaceAll(""));
            }
        }
    }

    /** What to check when a job's master did not start. */
    static String advice(Configuration job) {
        String home = job.getTrimmed(JavaHome.SETTING, "");
        return "The job's master did not start. Among other things, it needs Java 17 or later"
                + (home.isEmpty()
                        ? ". If the cluster's own is older, set yarn.java_home in the site file"
                        : " on every node manager at " + home + ", which yarn.java_home names");
    }

    private static boolean hasJavaHome(Configuration job, String variables) {
        String list = job.getRaw(variables);
        return list != null && JAVA_HOME.matcher(list).find();
    }
}
