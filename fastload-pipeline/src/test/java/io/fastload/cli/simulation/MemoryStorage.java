package io.fastload.cli.simulation;

import io.fastload.sst.storage.Storage;
import io.fastload.sst.storage.internal.FolderFullException;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;

/** The repository as one process sees it. Any operation may fail, and a write may fail after it has taken effect, or hang and take effect later. */
record MemoryStorage(NavigableMap<String, byte[]> files, Life life) implements Storage {
    @Override
    public String locate(String name) {
        return name;
    }

    @Override
    public Optional<byte[]> read(String name) throws IOException {
        reach();
        return Optional.ofNullable(files.get(name));
    }

    @Override
    public ReadableByteChannel open(String name, long offset) throws IOException {
        return Channels.newChannel(
                new ByteArrayInputStream(read(name).orElseThrow(() -> new NoSuchFileException(name))));
    }

    @Override
    public List<String> list(String folder) throws IOException {
        reach();
        return under(folder).keySet().stream()
                .map(name -> name.substring(folder.length() + 1).replaceFirst("/.*", ""))
                .distinct()
                .toList();
    }

    @Override
    public void deleteLeftovers(String folder, Instant before) throws IOException {
        reach();
        life.world.unnamed.values().removeIf(name -> name.startsWith(folder + "/"));
    }

    @Override
    public boolean publish(String name, byte[] content) throws IOException {
        return publish(name, content, () -> true);
    }

    @Override
    public boolean publish(String name, byte[] content, Guard guard) throws IOException {
        reach();
        if (name.startsWith("log/") && under("log").size() >= life.world.mostEntries) {
            life.world.count("full folders");
            throw new FolderFullException("log");
        }
        Object temporary = new Object();
        life.world.unnamed.put(temporary, name);
        if (!guard.allows()) {
            return false;
        }
        reach();
        hangMaybe(() -> link(temporary, name, content));
        boolean created = link(temporary, name, content);
        try {
            reach();
        } catch (IOException e) {
            life.sawFailedWrite = true;
            throw e;
        }
        return created;
    }

    @Override
    public void replace(String name, byte[] content) throws IOException {
        reach();
        Runnable write = () -> {
            files.put(name, content);
            if (name.endsWith("manifest.json")) {
                life.world.invariants.afterManifest(content);
            }
        };
        hangMaybe(write);
        write.run();
    }

    @Override
    public void delete(String name) throws IOException {
        reach();
        Runnable removal = () -> {
            files.remove(name);
            under(name).clear();
            life.world.unnamed.values().removeIf(other -> other.startsWith(name + "/"));
        };
        hangMaybe(removal);
        removal.run();
    }

    @Override
    public Optional<Closeable> tryLock(String name) {
        return life == null ? Optional.empty() : life.tryLock(name);
    }

    private boolean link(Object temporary, String name, byte[] content) {
        World world = life.world;
        boolean created = world.unnamed.remove(temporary) != null && files.putIfAbsent(name, content) == null;
        if (created && name.startsWith("log/")) {
            world.committed(life, name, content);
        } else if (created && name.endsWith("manifest.json")) {
            world.invariants.afterManifest(content);
        }
        return created;
    }

    private void hangMaybe(Runnable effect) throws IOException {
        World world = life.world;
        if (world.strikes(100, "hangs")) {
            life.sawFailedWrite = true;
            world.commands.add(life);
            world.scheduler.spawn(() -> {
                world.pause(200);
                effect.run();
                world.commands.remove(life);
            });
            throw new IOException("the repository hangs");
        }
    }

    private SortedMap<String, byte[]> under(String folder) {
        return files.subMap(folder + "/", folder + "0");
    }

    /** The invariants look at the files with no life of their own. */
    private void reach() throws IOException {
        if (life != null) {
            life.step();
            if (life.world.strikes(1000, "repository failures")) {
                throw new IOException("the repository is away");
            }
        }
    }
}
