package io.fastload.it.harness;

import io.fastload.sst.storage.DurableFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Packs test classes for another JVM. */
final class Jars {
    private static final Map<String, Path> PACKED = new HashMap<>();

    private Jars() {}

    /**
     * Packs a jar once, since it holds the time of packing, and a load in another test may be shipping it. The first class
     * is also the jar's Java agent, should it be used as one.
     */
    static synchronized Path of(String name, Class<?>... classes) throws IOException {
        if (!PACKED.containsKey(name)) {
            PACKED.put(name, pack(name, classes));
        }
        return PACKED.get(name);
    }

    private static Path pack(String name, Class<?>... classes) throws IOException {
        Manifest manifest = new Manifest();
        Map.of(
                        "Manifest-Version",
                        "1.0",
                        "Premain-Class",
                        classes[0].getName(),
                        "Agent-Class",
                        classes[0].getName(),
                        "Can-Redefine-Classes",
                        "true")
                .forEach(manifest.getMainAttributes()::putValue);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JarOutputStream jar = new JarOutputStream(bytes, manifest)) {
            for (Class<?> type : classes) {
                String entry = type.getName().replace('.', '/') + ".class";
                jar.putNextEntry(new JarEntry(entry));
                Files.copy(Path.of("target/test-classes", entry), jar);
            }
        }
        Path file = Path.of("target", name + ".jar").toAbsolutePath();
        DurableFiles.replace(file, bytes.toByteArray());
        return file;
    }
}
