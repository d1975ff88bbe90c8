package io.fastload.ingest.access.internal;

import com.google.common.base.CharMatcher;
import io.fastload.ingest.access.Secret;
import io.fastload.rules.type.Column;
import io.fastload.sst.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Some of a site's users, and what they may do. A name that ends in "*" stands for all that start so.
 *
 * @param token gives none if it has none
 * @param sources the names of tables, in lower case
 * @param folders those under which its jobs may read
 * @param prefixes what its keys may start with
 */
public record Team(
        String name,
        List<String> tables,
        Supplier<Secret> token,
        Supplier<Secret> password,
        List<String> sources,
        List<String> folders,
        List<String> prefixes,
        List<String> sinks,
        Quota quota) {
    /**
     * Each is {@link #UNLIMITED} if it is not set.
     *
     * @param reads of keys a second, on each node
     * @param runs at a time
     */
    public record Quota(long bytes, long reads, long runs) {
        public static final long UNLIMITED = Long.MAX_VALUE;
    }

    public static Optional<Team> owning(TableName table, List<Team> teams) {
        return teams.stream().filter(team -> team.owns(table)).findFirst();
    }

    public static boolean matches(String pattern, String name) {
        return pattern.endsWith("*")
                ? name.startsWith(pattern.substring(0, pattern.length() - 1))
                : pattern.equals(name);
    }

    public boolean owns(TableName table) {
        return hasName(table.name());
    }

    /** Whether it may give this name to a table, a job, a topic or an index. */
    public boolean hasName(String given) {
        return tables.stream().anyMatch(pattern -> matches(pattern, given));
    }

    /** @param table with its database */
    public boolean mayRead(String table) {
        String plain = Column.fold(CharMatcher.anyOf("` ").removeFrom(table));
        return sources.stream().anyMatch(pattern -> matches(pattern, plain));
    }

    /** Whether it may read any table of a database. */
    public boolean mayReadIn(String database) {
        String start = Column.fold(database) + ".";
        return sources.stream()
                .anyMatch(pattern -> pattern.startsWith(start) || (pattern.endsWith("*") && matches(pattern, start)));
    }

    public boolean hasKey(String key) {
        return prefixes.stream().anyMatch(key::startsWith);
    }

    /** The same, with its secrets as they are now. */
    public Team with(Secret readToken, Secret readPassword) {
        return new Team(name, tables, () -> readToken, () -> readPassword, sources, folders, prefixes, sinks, quota);
    }
}
