package io.fastload.tools.benchmark;

import com.google.common.collect.ImmutableList;
import io.fastload.tools.benchmark.data.Content;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A Java program that leaves SST files of plain keys and values in the folder that is its last argument. */
record Peer(String name, List<String> javaOptions, Class<?> program, List<String> arguments, Content expected)
        implements Contender {
    /** One that needs only this program's libraries. */
    Peer(String name, Class<?> program, List<String> arguments, Content expected) {
        this(name, List.of("-cp", System.getProperty("java.class.path")), program, arguments, expected);
    }

    @Override
    public List<String> prepare(Path output) {
        return ImmutableList.<String>builder()
                .add(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx4g",
                        "-XX:MaxDirectMemorySize=16g",
                        "-XX:+UseParallelGC")
                .addAll(javaOptions)
                .add(program.getName())
                .addAll(arguments)
                .add(output.toString())
                .build();
    }

    @Override
    public void check(Path output) throws IOException {
        Stored.inSstFiles(output, expected.alike()).require(expected, name);
    }
}
