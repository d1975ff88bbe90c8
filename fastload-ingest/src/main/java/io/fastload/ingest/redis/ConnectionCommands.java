package io.fastload.ingest.redis;

import io.fastload.ingest.store.Snapshot;
import java.util.List;

/** The commands with which clients set up and test a connection. */
final class ConnectionCommands {
    private final Users users;

    ConnectionCommands(Users users) {
        this.users = users;
    }

    List<Command> all() {
        return List.of(
                Command.keyless("ping", -1, (request, data, client) -> ping(request, client.reply())),
                Command.keyless(
                        "echo", 2, (request, data, client) -> client.reply().bulk(request.bytes(1))),
                Command.keyless("hello", -1, this::hello),
                Command.keyless("select", 2, (request, data, client) -> {
                    if (request.integer(1) != 0) {
                        throw new RedisError("ERR DB index is out of range");
                    }
                    client.reply().status("OK");
                }),
                Command.keyless("auth", -2, (request, data, client) -> {
                    if (request.size() > 3) {
                        throw RedisError.syntax();
                    }
                    if (request.size() == 2 && !users.needPassword()) {
                        throw new RedisError(
                                "ERR AUTH <password> called without any password configured for the default user. Are you sure your configuration is correct?");
                    }
                    users.logIn(
                            request.size() == 2 ? Users.DEFAULT : request.text(1),
                            request.bytes(request.size() - 1),
                            client);
                    client.reply().status("OK");
                }),
                Command.keyless("quit", -1, (request, data, client) -> {
                    client.reply().status("OK");
                    client.leave();
                }));
    }

    private static void ping(Request request, Reply reply) {
        switch (request.size()) {
            case 1 -> reply.status("PONG");
            case 2 -> reply.bulk(request.bytes(1));
            default -> throw RedisError.arity("ping");
        }
    }

    private void hello(Request request, Snapshot data, Client client) {
        Reply reply = client.reply();
        long protocol = request.size() == 1
                ? reply.protocol()
                : request.integer(1, "ERR Protocol version is not an integer or out of range");
        if (protocol != 2 && protocol != 3) {
            throw new RedisError("NOPROTO unsupported protocol version");
        }
        int at = 2;
        while (at < request.size()) {
            if (request.keyword(at).equals("auth") && at + 2 < request.size()) {
                users.logIn(request.text(at + 1), request.bytes(at + 2), client);
                at += 3;
            } else if (request.keyword(at).equals("setname") && at + 1 < request.size()) {
                client.rename(request.text(at + 1));
                at += 2;
            } else {
                throw new RedisError("ERR Syntax error in HELLO option '" + request.text(at) + "'");
            }
        }
        if (users.needPassword() && !client.isLoggedIn()) {
            throw new RedisError(
                    "NOAUTH HELLO must be called with the client already authenticated, or with its AUTH option");
        }
        reply.speak((int) protocol);
        reply.map(7);
        List.of("server", "redis", "version", InfoCommand.REDIS_VERSION, "proto")
                .forEach(reply::text);
        reply.integer(protocol);
        reply.text("id");
        reply.integer(client.id());
        List.of("mode", InfoCommand.modeOf(data), "role", Topology.isMaster(data) ? "master" : "replica", "modules")
                .forEach(reply::text);
        reply.array(0);
    }
}
