package io.fastload.tools.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs a file of statements in a local Spark with Iceberg and Delta. One that starts "FILE <- SELECT" leaves its one column in that file. */
public final class RunSparkSql {
    private RunSparkSql() {}

    /** Takes the file, and any settings as NAME=VALUE. */
    public static void main(String[] arguments) throws IOException {
        SparkSession.Builder builder = SparkSession.builder()
                .master("local[2]")
                .config("spark.ui.enabled", false)
                .config("spark.log.level", "ERROR")
                .config("spark.sql.shuffle.partitions", 2)
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.codegen.wholeStage", false)
                .config("spark.sql.codegen.factoryMode", "NO_CODEGEN")
                .config("spark.databricks.delta.snapshotPartitions", 1)
                .config(
                        "spark.sql.extensions",
                        "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions,io.delta.sql.DeltaSparkSessionExtension")
                .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog");
        for (String setting : List.of(arguments).subList(1, arguments.length)) {
            builder.config(setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1));
        }
        SparkSession spark = builder.getOrCreate();
        try {
            for (String statement :
                    Files.readString(Path.of(arguments[0])).strip().split(";\\s*(\n|$)", 0)) {
                String[] parts = statement.strip().split(" <- ", 2);
                List<Row> rows = spark.sql(parts[parts.length - 1]).collectAsList();
                if (parts.length == 2) {
                    Files.write(
                            Path.of(parts[0]),
                            rows.stream().map(row -> String.valueOf(row.get(0))).toList());
                }
            }
        } finally {
            spark.stop();
        }
    }
}
