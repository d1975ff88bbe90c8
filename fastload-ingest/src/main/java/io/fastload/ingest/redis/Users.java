package io.fastload.ingest.redis;

import com.google.common.collect.Maps;
import io.fastload.ingest.access.Access;
import io.fastload.ingest.access.internal.Team;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Who may log in to a node: the default user, who reads everything, and each team that has a password. */
final class Users {
    static final String DEFAULT = "default";

    private record Known(List<Team> list, Map<String, Team> byName) {}

    private final Access access;
    private final Map<String, TeamUser> teamUsers = new ConcurrentHashMap<>();
    private volatile Known known = new Known(List.of(), Map.of());

    Users(Access access) {
        this.access = access;
    }

    boolean needPassword() {
        return access.secret().isSet();
    }

    /** Those who have logged in. */
    Collection<TeamUser> ofTeams() {
        return teamUsers.values();
    }

    /** As in a Redis with no password, the default user may give any. */
    void logIn(String user, byte[] offered, Client client) {
        Team team = teams().get(user);
        boolean right = team != null
                ? team.password().get().isSet() && team.password().get().matches(offered)
                : user.equals(DEFAULT) && (!needPassword() || access.secret().matches(offered));
        if (!right) {
            throw new RedisError("WRONGPASS invalid username-password pair or user is disabled.");
        }
        client.logIn(team == null ? null : teamUsers.computeIfAbsent(user, name -> new TeamUser(name, this::teams)));
    }

    @SuppressWarnings("ReferenceEquality") // A changed site file gives a new list.
    private Map<String, Team> teams() {
        List<Team> now = access.teams().get();
        Known last = known;
        if (last.list != now) {
            last = new Known(now, Maps.uniqueIndex(now, Team::name));
            known = last;
        }
        return last.byName;
    }
}
