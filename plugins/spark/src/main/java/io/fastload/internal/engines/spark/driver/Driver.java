package io.fastload.internal.engines.spark.driver;

import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Spliterators;
import java.util.stream.StreamSupport;
import org.apache.spark.Partitioner;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import scala.Tuple2;

/** The program that spark-submit runs. It reads its {@link Work}, and stops once its standard input closes. */
public final class Driver {
    private Driver() {}

    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        Work work = (Work) new ObjectInputStream(System.in).readObject();
        Thread watcher = new Thread(Driver::exitWithClient, "fastload-client");
        watcher.setDaemon(true);
        watcher.start();
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf())) {
            spark.sc().addSparkListener(new Reporter());
            Reporter.tell(
                    Reporter.STARTED,
                    spark.sc().applicationId()
                            + (spark.sc().uiWebUrl().isDefined()
                                    ? ": " + spark.sc().uiWebUrl().get()
                                    : ""));
            work.jars().forEach(spark::addFile);
            byte[][] results = stages(spark, work).collect().toArray(byte[][]::new);
            try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(Path.of(work.results())))) {
                out.writeObject(results);
            }
        }
    }

    /** Spark gives the result of exactly one attempt of each task. */
    private static JavaRDD<byte[]> stages(JavaSparkContext spark, Work work) throws IOException {
        Broadcast<byte[]> shared = spark.broadcast(work.shared().pack());
        List<String> jars =
                work.jars().stream().map(jar -> new File(jar).getName()).toList();
        JavaRDD<byte[]> inputs = spark.parallelize(work.inputs(), work.inputs().size());
        List<Integer> firstRanges = work.firstRanges();
        if (firstRanges == null) {
            return inputs.map(input -> {
                Work.Shared told = Work.Shared.unpack(shared.value());
                return Isolation.run(jars, (tasks, scratch) -> tasks.run(told, TaskContext.getPartitionId(), scratch));
            });
        }
        return inputs.flatMapToPair(input -> new MapOutput(Work.Shared.unpack(shared.value()), jars, input))
                .repartitionAndSortWithinPartitions(new RunsOfRanges(
                        firstRanges.stream().mapToInt(first -> first).toArray()))
                .mapPartitions(blocks -> {
                    Work.Shared told = Work.Shared.unpack(shared.value());
                    byte[] report = Isolation.run(
                            jars,
                            (tasks, scratch) ->
                                    tasks.reduce(told, TaskContext.getPartitionId(), entriesOf(blocks), scratch));
                    return List.of(report).iterator();
                });
    }

    private static Iterator<Map.Entry<Integer, byte[]>> entriesOf(Iterator<Tuple2<Integer, byte[]>> blocks) {
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(blocks, 0), false)
                .map(block -> Map.entry(block._1(), block._2()))
                .iterator();
    }

    /** So that no application outlives a command that was cancelled or killed. Spark's shutdown hook ends the tasks. */
    private static void exitWithClient() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            Reporter.tell(Reporter.FAILED, e.toString());
        }
        System.exit(1);
    }

    /** Gives each reducer a run of ranges, and the first one the tallies. */
    private static final class RunsOfRanges extends Partitioner {
        private static final long serialVersionUID = 1L;

        private final int[] firstRanges;

        RunsOfRanges(int[] firstRanges) {
            this.firstRanges = firstRanges;
        }

        @Override
        public int numPartitions() {
            return firstRanges.length + 1;
        }

        @Override
        public int getPartition(Object range) {
            return Math.abs(Arrays.binarySearch(firstRanges, (Integer) range) + 1);
        }
    }
}
