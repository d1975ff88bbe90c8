package io.fastload.tools.benchmark.peer;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.concat;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.to_json;

import io.fastload.tools.benchmark.data.Workload;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.ForeachPartitionFunction;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Spark on every core: it sorts a Parquet table by range, prints its rows after the shuffle, and writes an SST file for each partition. */
public final class SparkJob {
    private static final int PARTITIONS = 8;

    private SparkJob() {}

    /** Takes the input's folder and the output's. */
    public static void main(String[] arguments) {
        String output = arguments[1];
        SparkSession spark = SparkSession.builder()
                .master(System.getProperty("spark.master", "local[*]"))
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.log.level", "ERROR")
                .config("spark.local.dir", output + "/tmp")
                .config("spark.sql.warehouse.dir", output + "/warehouse")
                .getOrCreate();
        spark.read()
                .parquet(arguments[0])
                .select(
                        concat(lit(Workload.PREFIX), col("id")).cast("binary").as("key"),
                        struct(col("*")).as("row"))
                .repartitionByRange(Math.max(PARTITIONS, Rocks.CORES), col("key"))
                .sortWithinPartitions("key")
                .select(
                        col("key"),
                        to_json(col("row"), Map.of("ignoreNullFields", "false")).cast("binary"))
                .foreachPartition((ForeachPartitionFunction<Row>) rows -> {
                    try (SortedFile file = new SortedFile(output, TaskContext.getPartitionId())) {
                        while (rows.hasNext()) {
                            Row row = rows.next();
                            file.put((byte[]) row.get(0), (byte[]) row.get(1));
                        }
                    }
                });
        spark.stop();
    }
}
