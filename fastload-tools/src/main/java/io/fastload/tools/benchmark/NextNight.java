package io.fastload.tools.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A submit into a home that serves the night before. */
record NextNight(FastLoad before, FastLoad next) implements Contender {
    @Override
    public String name() {
        return next.name();
    }

    @Override
    public List<String> prepare(Path output) throws IOException, InterruptedException {
        Measurement.of(before.prepare(output), Optional.empty(), output);
        return next.prepare(output);
    }

    @Override
    public void check(Path output) throws IOException {
        next.check(output);
    }
}
