package io.fastload.cli.console.schedule;

import com.google.common.base.Stopwatch;
import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.fastload.cli.internal.sites.RolloutRecords;
import io.fastload.cli.internal.sites.SiteRollouts;
import io.fastload.cli.site.Site;
import io.fastload.sst.TableName;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Carries on the rollouts that are under way, whoever began them. */
final class RolloutKeeper implements AutoCloseable {
    private static final Duration BETWEEN_TRIES = Duration.ofSeconds(5);
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(2);
    private static final int THREADS = 4;

    private final Site site;
    private final Consumer<String> warnings;
    private final ExecutorService threads = Executors.newFixedThreadPool(
            THREADS,
            new ThreadFactoryBuilder()
                    .setDaemon(true)
                    .setNameFormat("rollout-%d")
                    .build());
    private final Supplier<Set<TableName>> underWay;

    /** The time since each table's last try ended. */
    private final Map<TableName, CompletableFuture<Stopwatch>> tries = new HashMap<>();

    RolloutKeeper(Site site, Consumer<String> warnings) {
        this.site = site;
        this.warnings = warnings;
        underWay =
                Suppliers.memoizeWithExpiration(new RolloutRecords(site.repository())::tablesUnderWay, BETWEEN_LOOKS);
    }

    void tick() {
        if (!site.settings().platform().sites().isEmpty()) {
            tries.values()
                    .removeIf(last -> last.isDone()
                            && (last.isCompletedExceptionally()
                                    || last.join().elapsed().compareTo(BETWEEN_TRIES) > 0));
            for (TableName table : Sets.difference(underWay.get(), Set.copyOf(tries.keySet()))) {
                tries.put(table, CompletableFuture.supplyAsync(() -> advance(table), threads));
            }
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    private Stopwatch advance(TableName table) {
        try {
            SiteRollouts.of(site, "the console's rollout", warnings, news -> warnings.accept(news.sentence()))
                    .advance(table);
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(RolloutKeeper.class).warn("Cannot go on with the rollouts of {}", table, e);
        }
        return Stopwatch.createStarted();
    }
}
