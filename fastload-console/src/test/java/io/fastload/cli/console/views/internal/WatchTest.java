package io.fastload.cli.console.views.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WatchTest {
    private final AtomicInteger asked = new AtomicInteger();
    private final Watch<String, String> watch = new Watch<>("silent"::equals, server -> "silent");

    @Test
    void aServerThatHangsIsAskedOnceAndHoldsUpNoAnswer() {
        CountDownLatch hung = new CountDownLatch(1);
        Function<String, String> ask = server -> {
            if (server.equals("b")) {
                asked.incrementAndGet();
                Uninterruptibles.awaitUninterruptibly(hung);
            }
            return "up";
        };
        for (int look = 0; look < 3; look++) {
            assertThat(watch.look(List.of("a", "b"), look, ask)).containsExactly("up", "silent");
        }
        assertThat(asked).hasValue(1);
        hung.countDown();
    }

    @Test
    void aNewEditionIsAskedAtOnce() {
        assertThat(IntStream.range(0, 3)
                        .mapToObj(edition -> watch.look(
                                        List.of("a"), edition, server -> "answer " + asked.incrementAndGet())
                                .get(0)))
                .containsExactly("answer 1", "answer 2", "answer 3");
    }
}
