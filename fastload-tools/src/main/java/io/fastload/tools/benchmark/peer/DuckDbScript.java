package io.fastload.tools.benchmark.peer;

import io.fastload.tools.benchmark.data.Workload;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.rocksdb.RocksDBException;

/** DuckDB prints and sorts a Parquet table in memory, and then each core streams its share of the rows into an SST file. */
public final class DuckDbScript {
    private static final String DATABASE =
            "jdbc:duckdb:memory:load;jdbc_stream_results=true;autoinstall_known_extensions=false";

    private DuckDbScript() {}

    /** Takes the input's folder and the output's. */
    public static void main(String[] arguments) throws SQLException {
        try (Connection connection = DriverManager.getConnection(DATABASE);
                Statement sql = connection.createStatement()) {
            // As blobs, which reach Java without being decoded.
            sql.execute("CREATE TABLE sorted AS SELECT encode('" + Workload.PREFIX
                    + "' || id) AS key, encode(to_json(t)) AS value FROM read_parquet('"
                    + arguments[0].replace("'", "''") + "/*') t ORDER BY key");
            long count = count(sql);
            Rocks.inParallel(
                    Rocks.CORES,
                    part -> write(
                            count * part / Rocks.CORES,
                            count * (part + 1) / Rocks.CORES,
                            new SortedFile(arguments[1], part)));
        }
    }

    private static long count(Statement sql) throws SQLException {
        try (ResultSet result = sql.executeQuery("SELECT count(*) FROM sorted")) {
            return result.next() ? result.getLong(1) : 0;
        }
    }

    private static void write(long from, long to, SortedFile file) throws IOException, RocksDBException {
        try (file;
                Connection connection = DriverManager.getConnection(DATABASE);
                Statement sql = connection.createStatement();
                ResultSet rows = sql.executeQuery(
                        "SELECT key, value FROM sorted WHERE rowid >= " + from + " AND rowid < " + to)) {
            while (rows.next()) {
                file.put(rows.getBytes(1), rows.getBytes(2));
            }
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }
}
