package io.fastload.cli.console.views.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Streams;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asks servers how they are, without waiting long for one that hangs. Many who look at once cause one question. */
public final class Watch<K, V> {
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    /** For one whose last answer was a failure, or took long. */
    private static final Duration GLANCE = Duration.ofMillis(100);

    private static final Duration FRESH = Duration.ofMillis(1500);
    private static final Executor THREADS = Executors.newCachedThreadPool(
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("watch-%d").build());

    private final class Question {
        final Stopwatch age = Stopwatch.createStarted();
        final long edition;
        final CompletableFuture<V> answer;
        /** The answer before, if it was a failure. */
        final @Nullable V failure;

        Question(long edition, Supplier<V> ask, @Nullable V failure) {
            this.edition = edition;
            this.failure = failure;
            answer = CompletableFuture.supplyAsync(ask, THREADS);
        }
    }

    private final Predicate<V> failed;
    private final Function<K, V> silence;
    private final Map<K, Question> questions = new HashMap<>();

    /** @param silence stands for the answer of one that has given none in time */
    public Watch(Predicate<V> failed, Function<K, V> silence) {
        this.failed = failed;
        this.silence = silence;
    }

    /** @param edition changes when the answers so far may no longer hold, however new they are */
    public List<V> look(List<K> servers, long edition, Function<K, V> ask) {
        List<Question> asked = new ArrayList<>();
        synchronized (questions) {
            questions.keySet().retainAll(servers);
            servers.forEach(server ->
                    asked.add(questions.compute(server, (any, last) -> next(last, edition, () -> ask.apply(server)))));
        }
        return Streams.zip(servers.stream(), asked.stream(), this::await).toList();
    }

    private Question next(@Nullable Question last, long edition, Supplier<V> ask) {
        if (last == null || last.answer.isCompletedExceptionally()) {
            return new Question(edition, ask, null);
        }
        boolean young = last.age.elapsed().compareTo(FRESH) < 0;
        if (young ? last.edition == edition : !last.answer.isDone()) {
            return last;
        }
        V answer = last.answer.getNow(last.failure);
        return new Question(edition, ask, answer != null && failed.test(answer) ? answer : null);
    }

    private V await(K server, Question question) {
        Duration left = (question.failure == null ? PATIENCE : GLANCE).minus(question.age.elapsed());
        try {
            return requireNonNull(Uninterruptibles.getUninterruptibly(
                    question.answer, Math.max(0, left.toNanos()), TimeUnit.NANOSECONDS));
        } catch (TimeoutException e) {
            return question.failure != null ? question.failure : silence.apply(server);
        } catch (ExecutionException e) {
            throw FastLoadException.wrap(Fault.OTHER, "unexpected failure", requireNonNullElse(e.getCause(), e));
        }
    }
}
