package io.fastload.cli.site;

import com.google.common.collect.Sets;
import io.fastload.cli.config.CollectSettings;
import io.fastload.collect.CollectorClient;
import io.fastload.collect.registry.Env;
import io.fastload.collect.registry.Roster;
import io.fastload.collect.registry.TopicLog;
import io.fastload.collect.registry.Topics;
import io.fastload.collect.topic.TopicSpec;
import io.fastload.collect.warehouse.Warehouse;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Lets a topic correct the types of tables that have never had a row. */
record EmptyTables(Site site, TopicLog log, Env env, CollectorClient collectors) {
    /**
     * The topic stops meanwhile, so that no row of the old types can land after the look. Its packets wait in the quarantine, and are replayed.
     *
     * @param publish makes the change
     */
    Topics.Standing retype(TopicSpec spec, Set<String> tables, String by, Supplier<Topics.Standing> publish) {
        requireEmpty(tables);
        Optional<Topics.Standing> before = log.read()
                .find(env, String.valueOf(spec.topic()))
                .filter(any -> !new Roster(site.repository()).active(env).isEmpty());
        if (before.isEmpty()) {
            return publish.get();
        }
        log.withdraw(env, String.valueOf(spec.topic()), before.get().current().number(), by);
        try {
            requireEmpty(tables);
            return publish.get();
        } catch (RuntimeException e) {
            if (log.read().find(env, String.valueOf(spec.topic())).isEmpty()) {
                log.restore(before.get(), by);
            }
            throw e;
        } finally {
            collectors.replay(spec.topic());
        }
    }

    /** The collectors first, since a file leaves one only for the warehouse. */
    private void requireEmpty(Set<String> tables) {
        for (CollectorClient.Reply<CollectorClient.Unshipped> reply : collectors.unshipped()) {
            if (reply.value() == null) {
                throw new FastLoadException(
                        Fault.UNAVAILABLE,
                        "a column's type can change only while every collector can say that it has no rows of the table, and "
                                + reply.problem());
            }
            Sets.intersection(tables, reply.value().tables()).forEach(EmptyTables::refuse);
        }
        CollectSettings settings = site.settings().collect();
        if (settings.warehouse() == null) {
            throw new FastLoadException(
                    Fault.USAGE,
                    "a column's type can change only in a table with no rows, and the site file has no collect.warehouse to look for them in");
        }
        for (CollectSettings.Team group : settings.groups().values()) {
            Warehouse warehouse =
                    new Warehouse(settings.warehouse(), group.databaseIn(env), site.hadoop(), () -> false);
            try {
                for (String table : tables) {
                    if (warehouse.hasRows(table)) {
                        refuse(table);
                    }
                }
            } catch (IOException e) {
                throw FastLoadException.wrap(Fault.UNAVAILABLE, "cannot look for rows in the warehouse", e);
            }
        }
    }

    private static void refuse(String table) {
        throw new FastLoadException(
                Fault.USAGE,
                "old partitions of " + table
                        + " could not be read: it has rows, so its columns keep their types. Give the column or the table a new name");
    }
}
