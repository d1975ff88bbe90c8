package io.fastload.internal.engines.spark;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Strings;
import io.fastload.internal.engines.spark.driver.Work;
import io.fastload.internal.engines.spark.task.Assignment;
import io.fastload.mr.hadoop.Destination;
import io.fastload.mr.hadoop.Progress;
import io.fastload.mr.hadoop.internal.JobXml;
import io.fastload.mr.hadoop.internal.Libraries;
import io.fastload.mr.hadoop.internal.PassPlan;
import io.fastload.mr.hadoop.internal.S3Access;
import io.fastload.mr.hadoop.internal.Sizing;
import io.fastload.mr.internal.engine.Engine;
import io.fastload.mr.internal.engine.EngineType;
import io.fastload.mr.internal.engine.Sending;
import io.fastload.mr.merge.Layers;
import io.fastload.mr.merge.internal.Folds;
import io.fastload.mr.plan.Sample;
import io.fastload.mr.record.Recipe;
import io.fastload.mr.reduce.Report;
import io.fastload.mr.source.Input;
import io.fastload.mr.source.InputFile;
import io.fastload.mr.source.Slice;
import io.fastload.mr.write.internal.InPlace;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Json;
import io.fastload.sst.internal.RunStage;
import io.fastload.sst.internal.sink.Delivery;
import io.fastload.sst.internal.sink.SinkAccess;
import io.fastload.sst.internal.storages.Storages;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.storage.DurableFiles;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** Runs each job as an application of the user's Spark. */
public final class SparkEngine implements Engine {
    /** By name, since the class needs Spark's. */
    private static final String DRIVER = Work.class.getPackageName() + ".Driver";

    private static final long TASK_BYTES = 256 * Sizing.MIB;
    private static final long BLOCK_MEMORY = 32 * Sizing.MIB;
    private static final long SORT_MEMORY = 64 * Sizing.MIB;

    private final Configuration configuration;
    private final SparkSettings settings;

    public static final class Type implements EngineType {
        @Override
        public String name() {
            return "spark";
        }

        @Override
        public Engine open(Configuration configuration) {
            return new SparkEngine(configuration);
        }
    }

    /**
     * @param paths every file and folder that its tasks will use
     * @param firstRanges as in {@link Work}
     * @param sink null unless its tasks send to one
     */
    private record Job(
            String name,
            Assignment assignment,
            List<String> paths,
            List<byte[]> inputs,
            @Nullable List<Integer> firstRanges,
            @Nullable SinkAccess sink) {
        static Job withoutShuffle(
                String name, Assignment assignment, String path, int tasks, @Nullable SinkAccess sink) {
            return new Job(
                    name,
                    assignment,
                    List.of(path),
                    new ArrayList<>(Collections.nCopies(tasks, new byte[0])),
                    null,
                    sink);
        }
    }

    private SparkEngine(Configuration configuration) {
        this.configuration = configuration;
        settings = SparkSettings.of(configuration);
    }

    @Override
    public Report run(Input input, Recipe recipe, Destination destination, Progress progress)
            throws IOException, InterruptedException {
        progress.at(RunStage.SAMPLE, 0);
        Sizing.Room room = new Sizing.Room(
                settings.parallelism(), TASK_BYTES, BLOCK_MEMORY, settings.parallelism(), TASK_BYTES, SORT_MEMORY);
        PassPlan pass = PassPlan.of(
                input,
                recipe,
                destination,
                Sample.of(input, recipe, configuration),
                room,
                new Configuration(configuration));
        InPlace place = InPlace.at(destination.folder());
        progress.at(RunStage.MAP, 0);
        Job job = new Job(
                nameOf(destination),
                new Assignment.Pass(pass.plan(), pass.output(), place),
                Stream.concat(
                                Stream.of(destination.folder()),
                                input.files().stream().map(InputFile::path))
                        .toList(),
                pass.splits().stream()
                        .map(split -> Json.write(split.toArray(Slice[]::new)))
                        .toList(),
                pass.firstRanges(),
                null);
        Report report = collect(place, submit(job, destination.scratch(), progress));
        checkState(
                report.tally().slices() == pass.slices(),
                "the map tasks read %s of %s slices",
                report.tally().slices(),
                pass.slices());
        return report;
    }

    @Override
    public int senders() {
        return settings.parallelism();
    }

    @Override
    public Delivery send(Sending sending, SinkAccess access, Path scratch, Progress progress)
            throws IOException, InterruptedException {
        String name = "fastload " + sending.shipment().fence().table() + " to "
                + sending.shipment().settings().name();
        Delivery all = Delivery.NONE;
        for (byte[] result : submit(
                Job.withoutShuffle(
                        name,
                        new Assignment.Send(sending),
                        sending.folder(),
                        sending.spans().size(),
                        access),
                scratch,
                progress)) {
            all = all.plus(Json.read(result, Delivery.class));
        }
        return all;
    }

    /** A local folder may be one that the workers share, which only shows once they have written to it. */
    @Override
    public void requireReach(String folder) {}

    @Override
    public String describe(String repository) {
        UUID mark = UUID.randomUUID();
        try (Closeable marked = new Repository(Storages.open(repository, () -> configuration)).mark(mark)) {
            Path scratch = Files.createTempDirectory("fastload-spark");
            try {
                List<byte[]> java = submit(
                        Job.withoutShuffle(
                                "fastload doctor", new Assignment.Probe(repository, mark), repository, 1, null),
                        scratch,
                        new Impatient());
                return "jobs run on Spark" + (settings.master() == null ? "" : " at " + settings.master())
                        + ". A task there has Java " + Json.read(java.get(0), Integer.class)
                        + ", RocksDB and the repository";
            } finally {
                DurableFiles.deleteTree(scratch);
            }
        } catch (IOException e) {
            throw FastLoadException.wrap(Fault.UNAVAILABLE, "cannot run a task on Spark", e);
        } catch (InterruptedException e) {
            throw FastLoadException.interrupted();
        }
    }

    @Override
    public Layers.Folder folder(Repository repository, Destination destination, Progress progress) {
        return new Folds(repository, destination, progress, (plan, filePrefix, folding) -> {
            InPlace place = InPlace.at(destination.folder());
            Assignment fold =
                    new Assignment.Fold(plan, PassPlan.outputAsItIs(destination, filePrefix, configuration), place);
            return collect(
                    place,
                    submit(
                            Job.withoutShuffle(nameOf(destination), fold, destination.folder(), plan.tasks(), null),
                            destination.scratch(),
                            folding));
        });
    }

    private Report collect(InPlace place, List<byte[]> results) throws IOException {
        List<Report> reports = new ArrayList<>();
        for (byte[] result : results) {
            reports.add(Json.read(result, Report.class));
        }
        Report report = Report.sum(reports);
        place.keepOnly(report, configuration);
        return report;
    }

    private List<byte[]> submit(Job job, Path scratch, Progress progress) throws IOException, InterruptedException {
        List<Path> jars = jarsFor(job);
        Work work = new Work(
                sharedBy(job),
                job.inputs,
                job.firstRanges,
                jars.stream().map(Path::toString).toList(),
                scratch.resolve("spark-" + UUID.randomUUID()).toString());
        // A second attempt would double a sink's rate.
        Map<String, String> fixed = job.sink == null ? Map.of() : Map.of("spark.speculation", "false");
        Path own = jars.stream()
                .filter(jar -> String.valueOf(jar.getFileName()).startsWith("fastload-engine-spark"))
                .findFirst()
                .orElseThrow();
        return new Application(progress).run(settings.command(job.name, fixed, DRIVER, own), settings.home(), work);
    }

    private Work.Shared sharedBy(Job job) throws IOException {
        UserGroupInformation user = UserGroupInformation.getCurrentUser();
        Credentials secrets = user.getCredentials();
        if (UserGroupInformation.isSecurityEnabled()) {
            for (URI root : job.paths.stream()
                    .map(path -> new org.apache.hadoop.fs.Path(path).toUri().resolve("/"))
                    .distinct()
                    .toList()) {
                org.apache.hadoop.fs.FileSystem.get(root, configuration)
                        .addDelegationTokens(user.getShortUserName(), secrets);
            }
        }
        if (job.sink != null) {
            secrets.addSecretKey(new Text(Assignment.Send.SECRET), Json.write(job.sink));
        }
        ByteArrayOutputStream tokens = new ByteArrayOutputStream();
        secrets.writeTokenStorageToStream(new DataOutputStream(tokens));
        ByteArrayOutputStream xml = new ByteArrayOutputStream();
        JobXml.write(configuration, xml);
        return new Work.Shared(user.getUserName(), xml.toByteArray(), tokens.toByteArray(), Json.write(job.assignment));
    }

    private static List<Path> jarsFor(Job job) {
        List<Path> added = Libraries.entriesOf(Strings.nullToEmpty(System.getenv("FASTLOAD_CLASSPATH")));
        Set<String> names = new HashSet<>();
        boolean onS3 = S3Access.isNeededBy(job.paths);
        return Libraries.entriesOf(System.getProperty("java.class.path")).stream()
                .filter(jar -> {
                    String name = String.valueOf(jar.getFileName());
                    boolean wanted = switch (Libraries.of(jar)) {
                        case UNUSED -> false;
                        case SINKS -> job.sink != null;
                        case S3 -> onS3;
                        case HADOOP, OF_HADOOP, EVERY_TASK -> true;
                    };
                    // An executor has them all in one folder, so of two with one name it gets the first.
                    return name.endsWith(".jar") && (wanted || Libraries.isAmong(jar, added)) && names.add(name);
                })
                .toList();
    }

    private static String nameOf(Destination destination) {
        return "fastload " + destination.table() + " " + destination.version();
    }

    /** For a check, which fails where a load would wait for workers. */
    private static final class Impatient implements Progress {
        @Override
        public void at(String stage, double done) {}

        @Override
        public void note(String message) {}

        @Override
        public void waiting(String why) {
            throw new FastLoadException(Fault.UNAVAILABLE, why);
        }
    }
}
