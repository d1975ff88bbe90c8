package io.fastload.collect.warehouse;

import io.fastload.collect.registry.Hour;
import io.fastload.sst.storage.DurableFiles;
import io.fastload.sst.storage.Markers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;

/** The folders of one database's tables, which all collectors of a group add to. */
public final class Warehouse {
    private final org.apache.hadoop.fs.Path root;
    private final Configuration hadoop;
    private final BooleanSupplier used;

    /** @param used whether this collector has put files there */
    public Warehouse(String location, String database, Configuration hadoop, BooleanSupplier used) {
        this.used = used;
        root = new org.apache.hadoop.fs.Path(new org.apache.hadoop.fs.Path(location), database);
        this.hadoop = hadoop;
    }

    /**
     * Makes a file appear whole, unless an earlier try did. A finished hour never changes, so a file that comes too late for its own, as from a
     * collector that was forgotten, goes to the next that is open.
     *
     * @return the hour that has it
     */
    public long put(Path file, String table, long ownHour, String name) throws IOException {
        requireThere();
        FileSystem files = fileSystem();
        long hour = ownHour;
        while (!files.exists(in(table, hour, name)) && files.exists(in(table, hour, Markers.FINISHED))) {
            hour++;
        }
        org.apache.hadoop.fs.Path target = in(table, hour, name);
        if (!files.exists(target)) {
            org.apache.hadoop.fs.Path incoming = new org.apache.hadoop.fs.Path(root, "_incoming/" + name);
            try (FSDataOutputStream out = files.create(incoming, true)) {
                Files.copy(file, out);
                out.hsync();
            }
            mark(in(table, hour, Markers.OPEN));
            if (!files.rename(incoming, target)) {
                throw new IOException("cannot rename " + incoming + " to " + target);
            }
        }
        if (files instanceof org.apache.hadoop.fs.RawLocalFileSystem local) {
            for (org.apache.hadoop.fs.Path folder = target.getParent();
                    folder.depth() >= root.depth();
                    folder = folder.getParent()) {
                DurableFiles.syncFolder(local.pathToFile(folder).toPath());
            }
        }
        return hour;
    }

    /** Whether any hour of a table has a file. */
    public boolean hasRows(String table) throws IOException {
        org.apache.hadoop.fs.Path folder = new org.apache.hadoop.fs.Path(root, table);
        if (!fileSystem().exists(folder)) {
            return false;
        }
        for (FileStatus day : fileSystem().listStatus(folder)) {
            for (FileStatus hour : fileSystem().listStatus(day.getPath())) {
                if (Arrays.stream(fileSystem().listStatus(hour.getPath()))
                        .anyMatch(file -> file.getPath().getName().endsWith(".orc"))) {
                    return true;
                }
            }
        }
        return false;
    }

    boolean has(String table, long hour) throws IOException {
        requireThere();
        return fileSystem().exists(in(table, hour, Markers.OPEN).getParent());
    }

    void finish(String table, long hour) throws IOException {
        requireThere();
        mark(in(table, hour, Markers.FINISHED));
        fileSystem().delete(in(table, hour, Markers.OPEN), false);
    }

    /** With its file system, as Hive needs it. */
    String locate(String table) throws IOException {
        return fileSystem()
                .makeQualified(new org.apache.hadoop.fs.Path(root, table))
                .toString();
    }

    static String partition(long hour) {
        return "dt=" + Hour.date(hour) + "/hour=" + Hour.ofDay(hour);
    }

    /** Rows that went into the empty folder under a lost mount would be missing from their hour. */
    private void requireThere() throws IOException {
        if (used.getAsBoolean() && !fileSystem().exists(root)) {
            throw new IOException(root + " is gone, or is not mounted. If it is meant to start empty, make the folder");
        }
    }

    private void mark(org.apache.hadoop.fs.Path marker) throws IOException {
        if (!fileSystem().exists(marker)) {
            fileSystem().create(marker, true).close();
        }
    }

    private org.apache.hadoop.fs.Path in(String table, long hour, String name) {
        return new org.apache.hadoop.fs.Path(root, table + "/" + partition(hour) + "/" + name);
    }

    /** The local one would put a checksum file beside each, and sync neither. */
    private FileSystem fileSystem() throws IOException {
        FileSystem files = root.getFileSystem(hadoop);
        return files instanceof LocalFileSystem local ? local.getRawFileSystem() : files;
    }
}
