package io.fastload.ingest.redis;

import io.fastload.ingest.store.Snapshot;
import io.fastload.sst.internal.SystemClock;
import io.fastload.sst.layout.StoredValue;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The reads of strings and hashes. */
final class KeyCommands {
    private interface ValueAction {
        void run(@Nullable StoredValue value, Reply reply);
    }

    private interface StringAction {
        void run(byte @Nullable [] value, Reply reply);
    }

    private interface HashAction {
        /** @param parts names and values in turn; none if there is no such key */
        void run(List<byte[]> parts, Request request, Reply reply);
    }

    private KeyCommands() {}

    static List<Command> all() {
        return List.of(
                onString("get", (value, reply) -> reply.bulk(value)),
                onString("strlen", (value, reply) -> reply.integer(length(value))),
                onHead("type", (value, reply) -> reply.status(value == null ? "none" : value.typeName())),
                onExpiry("ttl", at -> (Math.max(0, at - SystemClock.millis()) + 500) / 1000),
                onExpiry("pttl", at -> Math.max(0, at - SystemClock.millis())),
                onExpiry("expiretime", at -> (at + 500) / 1000),
                onExpiry("pexpiretime", at -> at),
                new Command("mget", -2, Command.Keys.ALL, KeyCommands::getMany),
                new Command("exists", -2, Command.Keys.ALL, KeyCommands::countPresent),
                Command.keyless(
                        "dbsize",
                        1,
                        (request, data, client) -> client.reply()
                                .integer(data.everyShard().stream()
                                        .mapToLong(data::keysOf)
                                        .sum())),
                onField("hget", (value, reply) -> reply.bulk(value)),
                onField("hexists", (value, reply) -> reply.integer(value == null ? 0 : 1)),
                onField("hstrlen", (value, reply) -> reply.integer(length(value))),
                onHash("hlen", 2, (parts, request, reply) -> reply.integer(parts.size() / 2)),
                onHash("hkeys", 2, (parts, request, reply) -> everyOther(parts, 0, reply)),
                onHash("hvals", 2, (parts, request, reply) -> everyOther(parts, 1, reply)),
                new Command("hmget", -3, Command.Keys.FIRST, KeyCommands::getFields),
                onHash("hgetall", 2, (parts, request, reply) -> {
                    reply.map(parts.size() / 2);
                    parts.forEach(reply::bulk);
                }));
    }

    private static Command onString(String name, StringAction action) {
        return new Command(name, 2, Command.Keys.FIRST, (request, data, client) -> {
            StoredValue value = Values.of(StoredValue.STRING, request, data);
            action.run(value == null ? null : value.string(), client.reply());
        });
    }

    private static Command onField(String name, StringAction action) {
        return new Command(
                name,
                3,
                Command.Keys.FIRST,
                (request, data, client) ->
                        action.run(Values.fields(request, data).apply(request.bytes(2)), client.reply()));
    }

    /** A command that needs only the type and the expiry of a value. */
    private static Command onHead(String name, ValueAction action) {
        return new Command(
                name,
                2,
                Command.Keys.FIRST,
                (request, data, client) -> action.run(data.head(request.bytes(1)), client.reply()));
    }

    private static Command onHash(String name, int arity, HashAction action) {
        return new Command(
                name,
                arity,
                Command.Keys.FIRST,
                (request, data, client) -> action.run(Values.parts(request, data), request, client.reply()));
    }

    private static void getMany(Request request, Snapshot data, Client client) {
        client.reply().array(request.size() - 1);
        client.turn().repeat(1, request.size(), at -> {
            StoredValue value = data.get(request.bytes(at));
            client.reply().bulk(value == null || value.type() != StoredValue.STRING ? null : value.string());
        });
    }

    private static void countPresent(Request request, Snapshot data, Client client) {
        AtomicLong present = new AtomicLong();
        client.turn()
                .repeat(
                        1,
                        request.size(),
                        at -> present.addAndGet(data.head(request.bytes(at)) == null ? 0 : 1),
                        () -> client.reply().integer(present.get()));
    }

    private static void getFields(Request request, Snapshot data, Client client) {
        Function<byte[], byte @Nullable []> fields = Values.fields(request, data);
        client.reply().array(request.size() - 2);
        client.turn().repeat(2, request.size(), at -> client.reply().bulk(fields.apply(request.bytes(at))));
    }

    private static Command onExpiry(String name, LongUnaryOperator answer) {
        return onHead(
                name,
                (value, reply) -> reply.integer(
                        value == null
                                ? -2
                                : value.expiresAt() == StoredValue.NEVER ? -1 : answer.applyAsLong(value.expiresAt())));
    }

    private static int length(byte @Nullable [] value) {
        return value == null ? 0 : value.length;
    }

    private static void everyOther(List<byte[]> parts, int first, Reply reply) {
        reply.array(parts.size() / 2);
        for (int i = first; i < parts.size(); i += 2) {
            reply.bulk(parts.get(i));
        }
    }
}
