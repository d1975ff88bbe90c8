package io.fastload.internal.sinks.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import io.fastload.sst.internal.Timeouts;
import io.fastload.sst.internal.sink.BatchThread;
import io.fastload.sst.internal.sink.Rejections;
import io.fastload.sst.internal.sink.Sink;
import io.fastload.sst.internal.sink.SinkTable;
import io.fastload.sst.layout.KeyLayout;
import io.fastload.sst.layout.Member;
import io.fastload.sst.layout.ScoreText;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.routing.Slots;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;

/** Turns keys into small transactions, and pipelines those, one batch while it fills the next. */
final class RedisWriter implements Sink.Writer {
    /** Few, because the server's other clients wait while a transaction runs. */
    private static final int COMMANDS_A_TRANSACTION = 64;

    private static final int BATCH_BYTES = 1 << 20;
    private static final int WORDS_A_COMMAND = 2000;
    private static final Duration PAUSE = Duration.ofMillis(100);
    private static final Pattern PASSING = Pattern.compile("(MOVED|ASK|TRYAGAIN|CLUSTERDOWN|LOADING|BUSY) .*");

    private final Primaries servers;
    private final List<KeyLayout> shared;
    private final List<byte[]> fields;
    private final Rejections rejections;
    private final BatchThread thread = new BatchThread(Timeouts.step().multipliedBy(3));
    private List<Transaction> batch = new ArrayList<>();
    private long bytes;

    RedisWriter(Primaries servers, SinkTable.Territory territory, Rejections rejections) {
        this.servers = servers;
        this.rejections = rejections;
        shared = territory.shared().stream().map(KeyLayout::new).toList();
        fields = territory.fields().stream().map(field -> field.getBytes(UTF_8)).toList();
    }

    @Override
    public void put(byte[] key, StoredValue value) throws IOException {
        Transaction transaction = transactionFor(key);
        boolean part = isShared(key) && value.isHash();
        List<byte[]> words = value.isHash() ? value.parts() : List.of();
        if (value.type() == StoredValue.STRING) {
            add(transaction, Protocol.Command.SET, key, List.of(value.string()));
        } else {
            if (part) {
                add(transaction, Protocol.Command.HDEL, key, fields);
            } else {
                transaction.clear(key);
            }
            if (value.isHash()) {
                add(transaction, Protocol.Command.HSET, key, words);
            } else {
                addMembers(transaction, key, value);
            }
        }
        if (value.expiresAt() == StoredValue.NEVER) {
            return;
        }
        byte[] time = Protocol.toByteArray(value.expiresAt());
        if (!part) {
            transaction.add(Protocol.Command.PEXPIREAT, key, time);
        } else if (!words.isEmpty()) {
            transaction.add(
                    Protocol.Command.HPEXPIREAT,
                    Stream.concat(
                                    Stream.of(
                                            key,
                                            time,
                                            Protocol.Keyword.FIELDS.getRaw(),
                                            Protocol.toByteArray(words.size() / 2)),
                                    Lists.partition(words, 2).stream().map(field -> field.get(0)))
                            .toArray(byte[][]::new));
        }
    }

    @Override
    public void remove(byte[] key) throws IOException {
        Transaction transaction = transactionFor(key);
        if (isShared(key)) {
            add(transaction, Protocol.Command.HDEL, key, fields);
        } else {
            transaction.clear(key);
        }
    }

    @Override
    public void flush() throws IOException {
        dispatch();
        thread.await();
    }

    @Override
    public void close() {
        thread.close();
    }

    private boolean isShared(byte[] key) {
        return !shared.isEmpty() && shared.stream().anyMatch(layout -> layout.owns(key));
    }

    private Transaction transactionFor(byte[] key) throws IOException {
        if (bytes >= BATCH_BYTES) {
            dispatch();
        }
        bytes += key.length;
        int slot = servers.isCluster() ? Slots.of(key) : 0;
        Transaction last = batch.isEmpty() ? null : batch.get(batch.size() - 1);
        if (last == null || last.slot() != slot || last.size() >= COMMANDS_A_TRANSACTION) {
            last = new Transaction(slot);
            batch.add(last);
        }
        return last;
    }

    private void addMembers(Transaction transaction, byte[] key, StoredValue value) {
        List<byte[]> words = new ArrayList<>();
        for (Member member : value.members()) {
            if (value.type() == StoredValue.ZSET) {
                words.add(ScoreText.of(member.score()).getBytes(UTF_8));
            }
            words.add(member.name());
        }
        add(
                transaction,
                switch (value.type()) {
                    case StoredValue.LIST -> Protocol.Command.RPUSH;
                    case StoredValue.SET -> Protocol.Command.SADD;
                    default -> Protocol.Command.ZADD;
                },
                key,
                words);
    }

    /** Adds nothing if there are no words. */
    private void add(Transaction transaction, Protocol.Command command, byte[] key, List<byte[]> words) {
        for (List<byte[]> some : Lists.partition(words, WORDS_A_COMMAND)) {
            byte[][] all = new byte[1 + some.size()][];
            all[0] = key;
            for (int i = 1; i < all.length; i++) {
                all[i] = some.get(i - 1);
                bytes += all[i].length;
            }
            transaction.add(command, all);
        }
    }

    private void dispatch() throws IOException {
        List<Transaction> full = batch;
        batch = new ArrayList<>();
        bytes = 0;
        thread.start(() -> send(full));
    }

    /** A transaction whose slot is moving, or has moved, goes again. */
    private void send(List<Transaction> all) throws IOException, InterruptedException {
        Stopwatch waited = Stopwatch.createStarted();
        for (List<Transaction> left = all; !left.isEmpty(); ) {
            for (Transaction transaction : left) {
                transaction.send(servers.of(transaction.slot()));
            }
            List<Transaction> again = new ArrayList<>();
            for (Transaction transaction : left) {
                Optional<JedisDataException> refusal = transaction.await(servers.of(transaction.slot()), rejections);
                if (refusal.isPresent()
                        && (!PASSING.matcher(String.valueOf(refusal.get().getMessage()))
                                        .matches()
                                || waited.elapsed().compareTo(Timeouts.step()) > 0)) {
                    throw refusal.get();
                }
                refusal.ifPresent(passing -> again.add(transaction));
            }
            left = again;
            if (!left.isEmpty()) {
                Thread.sleep(PAUSE.toMillis());
                servers.refresh();
            }
        }
    }
}
