package io.fastload.internal.sinks.redis;

import io.fastload.sst.internal.sink.Rejections;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;

/** The commands for some keys, which Redis runs as one step. In a cluster the keys are all of one slot. */
final class Transaction {
    private static final byte[][] NO_WORDS = {};

    /** @param key the one to blame if it fails */
    @SuppressWarnings("ArrayRecordComponent") // Steps are never compared.
    private record Step(byte[] key, Protocol.Command command, byte[][] words) {}

    private final int slot;
    private final List<byte[]> cleared = new ArrayList<>();
    private final List<Step> steps = new ArrayList<>();

    Transaction(int slot) {
        this.slot = slot;
    }

    int slot() {
        return slot;
    }

    int size() {
        return Math.max(cleared.size(), steps.size());
    }

    /** The key is removed before any other command runs. */
    void clear(byte[] key) {
        cleared.add(key);
    }

    /** @param words the key, then the rest */
    void add(Protocol.Command command, byte[]... words) {
        steps.add(new Step(words[0], command, words));
    }

    void send(Connection server) {
        server.sendCommand(Protocol.Command.MULTI, NO_WORDS);
        if (!cleared.isEmpty()) {
            server.sendCommand(Protocol.Command.UNLINK, cleared.toArray(NO_WORDS));
        }
        steps.forEach(step -> server.sendCommand(step.command(), step.words()));
        server.sendCommand(Protocol.Command.EXEC, NO_WORDS);
    }

    /** Reads its replies, and returns why it did not run, if it did not. */
    Optional<JedisDataException> await(Connection server, Rejections rejections) {
        int first = cleared.isEmpty() ? 0 : 1;
        List<Object> replies = server.getMany(first + steps.size() + 2);
        Optional<JedisDataException> refusal = replies.stream()
                .filter(JedisDataException.class::isInstance)
                .map(JedisDataException.class::cast)
                .findFirst();
        if (refusal.isEmpty()) {
            List<?> results = (List<?>) replies.get(replies.size() - 1);
            byte[] blamed = null;
            for (int i = 0; i < steps.size(); i++) {
                if (results.get(first + i) instanceof JedisDataException error
                        && !Arrays.equals(blamed, steps.get(i).key())) {
                    blamed = steps.get(i).key();
                    rejections.add(blamed, String.valueOf(error.getMessage()));
                }
            }
        }
        return refusal;
    }
}
