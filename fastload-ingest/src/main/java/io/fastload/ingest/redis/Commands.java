package io.fastload.ingest.redis;

import com.google.common.base.Ascii;
import com.google.common.net.HostAndPort;
import io.fastload.ingest.access.internal.Team;
import io.fastload.ingest.store.LoadingException;
import io.fastload.ingest.store.MovedException;
import io.fastload.ingest.store.Snapshot;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds a request's command, checks it as Redis would, and runs it. */
final class Commands {
    private static final Logger LOG = LoggerFactory.getLogger(Commands.class);
    private static final Set<String> NEVER_QUEUED = Set.of("multi", "exec", "discard", "quit");
    private static final Set<String> BEFORE_AUTH = Set.of("auth", "hello", "quit");

    private final Map<String, Command> byName = new LinkedHashMap<>();
    private final Users users;

    Commands(Clients clients, Users users) {
        this.users = users;
        Stream.of(
                        KeyCommands.all(),
                        CollectionCommands.all(),
                        SortedSetCommands.all(),
                        new Scans().all(),
                        new MemberScans().all(),
                        new ConnectionCommands(users).all(),
                        new CommandCommand(byName).all(),
                        new ClientCommand(clients).all(),
                        new InfoCommand(clients).all(),
                        ClusterCommands.all(),
                        transactions())
                .flatMap(List::stream)
                .forEach(command -> byName.put(command.name(), command));
    }

    boolean trusts(Client client) {
        return client.isLoggedIn() || !users.needPassword();
    }

    /** What a request counts for against a team's rate: its keys, or else one. */
    int costOf(Request request) {
        Command command = byName.get(request.name());
        return command != null && command.keys() == Command.Keys.ALL ? Math.max(1, request.size() - 1) : 1;
    }

    /** Writes exactly one reply, or starts one and leaves the rest of it in the client's turn. */
    void answer(Request request, Snapshot data, Client client) {
        int start = client.reply().length();
        try {
            dispatch(request, data, client);
        } catch (RuntimeException e) {
            refuse(request, e, client.reply(), start);
        }
        if (client.turn().hasRest()) {
            client.turn().wrapRest(rest -> {
                try {
                    rest.run();
                } catch (RuntimeException e) {
                    refuse(request, e, client.reply(), start);
                }
            });
        }
    }

    private static void refuse(Request request, RuntimeException failure, Reply reply, int start) {
        reply.truncate(start);
        if (failure instanceof RedisError error) {
            reply.error(error.text());
        } else if (failure instanceof MovedException moved) {
            reply.error("MOVED " + moved.slot() + " " + Topology.spell(HostAndPort.fromString(moved.address())));
        } else if (failure instanceof LoadingException) {
            reply.error("LOADING " + failure.getMessage());
        } else {
            LOG.error("Cannot answer {}", request.name(), failure);
            reply.error("ERR "
                    + FastLoadException.wrap(Fault.OTHER, "the command failed", failure)
                            .problem());
        }
    }

    private void dispatch(Request request, Snapshot whole, Client client) {
        Snapshot data = whole;
        Transaction transaction = client.transaction();
        Command command;
        try {
            if (!trusts(client) && !BEFORE_AUTH.contains(request.name())) {
                throw new RedisError("NOAUTH Authentication required.");
            }
            data = visibleTo(client, request, whole);
            command = admit(request, data, client);
            if (transaction.isOpen() && !NEVER_QUEUED.contains(command.name())) {
                transaction.add(request);
                client.reply().status("QUEUED");
                return;
            }
        } catch (RedisError | MovedException | LoadingException e) {
            transaction.spoil();
            throw e;
        }
        command.action().run(request, data, client);
    }

    /** Every command gets only this, so none can give away more. */
    private static Snapshot visibleTo(Client client, Request request, Snapshot data) {
        TeamUser user = client.teamUser();
        Team team = user == null ? null : user.team();
        if (user != null && team == null && !BEFORE_AUTH.contains(request.name())) {
            throw new RedisError("NOPERM User " + user.name() + " no longer exists");
        }
        return data.seenBy(team);
    }

    private Command admit(Request request, Snapshot data, Client client) {
        String name = request.name();
        Command command = byName.get(name);
        if (command == null) {
            throw Writes.BY_NAME.containsKey(name)
                    ? new RedisError("READONLY You can't write against a read only replica.")
                    : unknown(request);
        }
        client.activity().ran(command.name());
        if (!request.fits(command.arity())) {
            throw RedisError.arity(name);
        }
        if (command.keys() != Command.Keys.NONE
                && client.teamUser() != null
                && !command.keysOf(request).stream().allMatch(data::permits)) {
            throw new RedisError("NOPERM No permissions to access a key");
        }
        if (command.keys() != Command.Keys.NONE && !data.isStandalone()) {
            ClusterCommands.requireHere(command.keysOf(request), data);
        }
        return command;
    }

    private List<Command> transactions() {
        return List.of(
                Command.keyless("multi", 1, (request, data, client) -> {
                    client.transaction().begin();
                    client.reply().status("OK");
                }),
                Command.keyless("discard", 1, (request, data, client) -> {
                    client.transaction().end("DISCARD");
                    client.reply().status("OK");
                }),
                Command.keyless("exec", 1, (request, data, client) -> {
                    List<Request> queued = client.transaction().commit();
                    client.reply().array(queued.size());
                    client.turn()
                            .aside(() ->
                                    client.turn().repeat(0, queued.size(), at -> answer(queued.get(at), data, client)));
                }));
    }

    private static RedisError unknown(Request request) {
        StringBuilder arguments = new StringBuilder();
        for (int i = 1; i < request.size() && arguments.length() < 128; i++) {
            arguments.append("'" + Ascii.truncate(request.text(i), 128 - arguments.length(), "") + "' ");
        }
        return new RedisError("ERR unknown command '" + Ascii.truncate(request.text(0), 128, "")
                + "', with args beginning with: " + arguments);
    }
}
