package io.fastload.ingest.admin;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.net.httpserver.HttpExchange;
import io.fastload.ingest.NodeApi;
import io.fastload.ingest.access.Access;
import io.fastload.ingest.access.Secret;
import io.fastload.ingest.cluster.Pulse;
import io.fastload.ingest.store.Node;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Json;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.internal.Timeouts;
import io.fastload.sst.internal.http.HttpService;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.routing.SlotSet;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Offers a node's operations over HTTP. */
public final class AdminServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AdminServer.class);
    private static final int LONGEST_CALL = 1 << 20;
    private static final int ALIVE_EVERY_SECONDS = 2;
    /** The operations that never read a whole version. */
    private static final Set<String> BRIEF = Set.of("pulse", "standing", "status", "intake");

    private final String id;
    private final NodeApi node;
    private final Supplier<String> site;
    private final Supplier<Pulse> pulse;
    private final Secret token;
    private final HttpService server;
    private final ExecutorService threads = Executors.newCachedThreadPool(
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("admin-%d").build());

    public AdminServer(
            InetSocketAddress address, Access access, String id, Node node, Supplier<Pulse> pulse, Probes probes) {
        this(address, access, id, node, () -> node.look().site(), pulse, probes);
    }

    /** @param site the name that the node's repository has now */
    public AdminServer(
            InetSocketAddress address,
            Access access,
            String id,
            NodeApi node,
            Supplier<String> site,
            Supplier<Pulse> pulse,
            Probes probes) {
        this.site = site;
        this.id = id;
        this.node = node;
        this.pulse = pulse;
        token = access.secret();
        String where = address.getHostString() + ":" + address.getPort();
        if (!token.isSet() && (address.isUnresolved() || !address.getAddress().isLoopbackAddress())) {
            throw new FastLoadException(
                    Fault.USAGE, where + " is not a loopback address, so the admin API needs a token_file");
        }
        server = new HttpService(
                address, access.tls() == null ? null : access.tls().renewing());
        server.start(ImmutableList.<HttpService.Route>builder()
                .add(new HttpService.Route("\\S+ " + Call.PATH + ".*", this::handle))
                .addAll(probes.routes(exchange -> access.showsTablesTo(HttpService.authorizationOf(exchange))))
                .build());
    }

    public int port() {
        return server.port();
    }

    private void handle(HttpExchange exchange) throws IOException {

        int refusal = refusal(exchange);
        byte[] body = refusal == 0 ? exchange.getRequestBody().readNBytes(LONGEST_CALL + 1) : new byte[0];
        if (refusal != 0 || body.length > LONGEST_CALL) {
            exchange.sendResponseHeaders(refusal != 0 ? refusal : HttpURLConnection.HTTP_ENTITY_TOO_LARGE, -1);
            return;
        }
        Call call;
        try {
            call = Json.read(body.length == 0 ? Json.write(Map.of()) : body, Call.class);
        } catch (IOException e) {
            exchange.sendResponseHeaders(HttpURLConnection.HTTP_BAD_REQUEST, -1);
            return;
        }
        exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, 0);
        answer(
                exchange.getRequestURI().getPath().substring(Call.PATH.length()),
                call,
                new Frames(exchange.getResponseBody()));
    }

    /** An HTTP status, or 0 if the call may go on. */
    private int refusal(HttpExchange exchange) {
        if (token.isSet() && !token.admits(HttpService.authorizationOf(exchange))) {
            exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
            return HttpURLConnection.HTTP_UNAUTHORIZED;
        }
        if (HttpService.isFromWebPage(exchange)) {
            return HttpURLConnection.HTTP_FORBIDDEN;
        }
        return exchange.getRequestMethod().equals("POST") ? 0 : HttpURLConnection.HTTP_BAD_METHOD;
    }

    /** The caller is told that the work is alive only while it gets on. */
    private void answer(String operation, Call call, Frames frames) {
        LongAdder sent = new LongAdder();
        Future<?> work = threads.submit(() -> run(operation, call, data -> {
            frames.write(Frames.DATA, data);
            sent.increment();
        }));
        boolean brief = BRIEF.contains(operation);
        Duration patience = brief ? Timeouts.step().multipliedBy(2) : Timeouts.work();
        Stopwatch stuck = Stopwatch.createStarted();
        long progress = node.progress();
        while (stuck.elapsed().compareTo(patience) < 0) {
            try {
                Uninterruptibles.getUninterruptibly(work, ALIVE_EVERY_SECONDS, TimeUnit.SECONDS);
                frames.write(Frames.DONE, new byte[0]);
                return;
            } catch (TimeoutException e) {
                frames.write(Frames.ALIVE, new byte[0]);
            } catch (ExecutionException e) {
                LOG.warn("Cannot {}", operation, e);
                frames.fail(FastLoadException.wrap(Fault.UNAVAILABLE, "cannot " + operation, e));
                return;
            }
            long now = node.progress() + sent.sum();
            if (!brief && now != progress) {
                progress = now;
                stuck.reset().start();
            }
        }
        frames.fail(new FastLoadException(
                Fault.UNAVAILABLE,
                "its agent hangs: " + operation + " made no progress in " + patience.toSeconds()
                        + " s. Check its disk"));
    }

    private void run(String operation, Call call, Consumer<byte[]> data) {
        if (!id.equals(call.node())) {
            throw new FastLoadException(Fault.USAGE, "node " + id + " answers at its admin address");
        }
        if (!call.site().isEmpty() && !call.site().equals(site.get())) {
            throw new FastLoadException(Fault.USAGE, "its agent uses another repository");
        }
        switch (operation) {
            case "pulse" -> data.accept(Json.write(pulse.get()));
            case "standing" -> data.accept(Json.write(node.standing()));
            case "status" -> data.accept(Json.write(node.status()));
            case "follow" -> node.follow(call.tables());
            case "prepare" ->
                data.accept(Longs.toByteArray(node.prepare(tableOf(call), versionOf(call), slotsOf(call))));
            case "verify" ->
                node.verify(tableOf(call), versionOf(call)).forEach(problem -> data.accept(problem.getBytes(UTF_8)));
            case "store" -> data.accept(node.checkStore().getBytes(UTF_8));
            case "intake" -> node.checkIntake(UUID.fromString(new String(call.key(), UTF_8)));
            case "get" -> {
                int members = requireNonNullElse(call.members(), Integer.MAX_VALUE);
                node.read(tableOf(call), versionOf(call), call.key(), members, value -> send(value, members, data));
            }
            case "dump" ->
                node.dump(tableOf(call), versionOf(call), slotsOf(call), entry -> {
                    data.accept(entry.key());
                    send(entry.value(), Integer.MAX_VALUE, data);
                });
            default ->
                throw new FastLoadException(
                        Fault.OTHER, "its agent does not know the operation " + operation + ". Upgrade it");
        }
    }

    private static void send(StoredValue value, int members, Consumer<byte[]> data) {
        data.accept(value.bytes());
        value.forEachPage(members, page -> data.accept(page.bytes()));
    }

    private static TableName tableOf(Call call) {
        checkArgument(call.tables().size() == 1, "the call must name one table");
        return call.tables().get(0);
    }

    private static VersionId versionOf(Call call) {
        return requireNonNull(call.version(), "the call names no version");
    }

    private static SlotSet slotsOf(Call call) {
        return requireNonNull(call.slots(), "the call names no slots");
    }

    @Override
    public void close() {
        server.close();
        threads.shutdownNow();
    }
}
