package io.fastload.cli.console.http;

import com.google.common.collect.ImmutableMap;
import com.google.common.net.HostAndPort;
import io.fastload.cli.config.ConsoleSettings;
import io.fastload.cli.config.SiteSettings;
import io.fastload.cli.console.jobs.Draft;
import io.fastload.cli.process.Release;
import io.fastload.cli.terminal.Units;
import io.fastload.ingest.access.internal.FromFiles;
import io.fastload.ingest.access.internal.Team;
import io.fastload.mr.source.SourceFiles;
import io.fastload.rules.RuleException;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Json;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.SSLOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the pages, and the API's operations at the routes that its description gives them. */
@SuppressWarnings("CheckReturnValue") // A reply that cannot be sent has nobody to tell.
public final class WebServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WebServer.class);
    private static final int MOST_BODY_BYTES = 256 << 10;
    /** A topic may come with a file of 1 MiB, in base64. */
    private static final int MOST_TOPIC_BYTES = 2 << 20;

    private static final int RENEWAL_MILLIS = 1500;
    private static final int WORKERS = 32;
    private static final int IDLE_MINUTES = 35;

    private record Failure(String error, String kind, ErrorCode code, int exitCode, String setting, int line) {}

    private final Vertx vertx = Vertx.vertx(new VertxOptions()
            .setEventLoopPoolSize(1)
            .setWorkerPoolSize(WORKERS)
            .setUseDaemonThread(true)
            .setMaxWorkerExecuteTime(IDLE_MINUTES)
            .setMaxWorkerExecuteTimeUnit(TimeUnit.MINUTES)
            .setFileSystemOptions(
                    new FileSystemOptions().setClassPathResolvingEnabled(false).setFileCachingEnabled(false)));
    private final RecentReplies recent = new RecentReplies();
    private final HostAndPort address;
    private final String url;

    /** @param operations by their ids in the description */
    public WebServer(InetSocketAddress wanted, SiteSettings settings, Map<String, Operation> operations) {
        Router router = routes(new Guard(wanted, settings), settings, operations);
        HttpServerOptions options = new HttpServerOptions()
                .setHttp2ClearTextEnabled(false)
                .setIdleTimeout(IDLE_MINUTES)
                .setIdleTimeoutUnit(TimeUnit.MINUTES);
        ConsoleSettings.KeyFiles tls = settings.console().tls();
        if (tls != null) {
            options.setSsl(true).setKeyCertOptions(keysIn(tls));
        }
        try {
            HttpServer server = vertx.createHttpServer(options);
            if (tls != null) {
                renewCertificate(server, tls);
            }
            int port = server.requestHandler(router)
                    .listen(wanted.getPort(), wanted.getAddress().getHostAddress())
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join()
                    .actualPort();
            address = HostAndPort.fromParts(wanted.getHostString(), port);
            url = (tls == null ? "http://" : "https://") + address + "/";
        } catch (CompletionException e) {
            close();
            throw FastLoadException.wrap(
                    e.getCause() instanceof java.net.SocketException ? Fault.UNAVAILABLE : Fault.USAGE,
                    "cannot listen on " + wanted.getHostString() + ":" + wanted.getPort(),
                    e);
        }
    }

    private void renewCertificate(HttpServer server, ConsoleSettings.KeyFiles tls) {
        Supplier<Object> files = new FromFiles<>(List.of(tls.certificate(), tls.key()), Object::new);
        AtomicReference<Object> inUse = new AtomicReference<>(files.get());
        vertx.setPeriodic(RENEWAL_MILLIS, timer -> {
            Object now = files.get();
            if (!now.equals(inUse.getAndSet(now))) {
                server.updateSSLOptions(new SSLOptions().setKeyCertOptions(keysIn(tls)), true)
                        .onFailure(e -> LOG.warn("Keeping the earlier certificate", e));
            }
        });
    }

    private static PemKeyCertOptions keysIn(ConsoleSettings.KeyFiles tls) {
        return new PemKeyCertOptions()
                .setCertPath(tls.certificate().toString())
                .setKeyPath(tls.key().toString());
    }

    public HostAndPort address() {
        return address;
    }

    public String url() {
        return url;
    }

    @Override
    public void close() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }

    private Router routes(Guard guard, SiteSettings settings, Map<String, Operation> operations) {
        Description description = new Description();
        Router router = Router.router(vertx);
        router.route().handler(guard::checkHost).failureHandler(WebServer::fail);
        router.route("/api/*").handler(guard::checkCall);
        router.route("/metrics").handler(guard::checkCall);
        router.route("/api/*")
                .handler(request ->
                        BodyHandler.create(false).setBodyLimit(limitOf(request)).handle(request));
        for (Description.Endpoint endpoint : description.endpoints()) {
            Function<RoutingContext, Operation> operation = switch (endpoint.id()) {
                case "describe" -> request -> call -> description.document();
                case "session" -> request -> call -> sessionOf(request, guard, settings);
                default -> {
                    Operation fixed = operations.getOrDefault(endpoint.id(), call -> {
                        throw Refusal.notFound("such route here");
                    });
                    yield request -> fixed;
                }
            };
            router.route(endpoint.method(), endpoint.path())
                    .blockingHandler(request -> answer(request, endpoint, operation.apply(request)), false);
        }
        router.getWithRegex("/(?!api/).*").blockingHandler(Assets::serve, false);
        for (int status : List.of(400, 404, 405, 500)) {
            router.errorHandler(status, request -> fail(request, status));
        }
        return router;
    }

    private static Object sessionOf(RoutingContext request, Guard guard, SiteSettings settings) {
        Team team = Guard.teamOf(request);
        return ImmutableMap.of(
                "release",
                Release.version(),
                "token",
                guard.hasToken(),
                "writes",
                team != null || guard.mayWrite(request.request()),
                "team",
                team == null ? "" : team.name(),
                "sites",
                new TreeSet<>(settings.platform().sites().keySet()),
                "hive",
                settings.hive() != null,
                "catalogs",
                settings.platform().catalogs().keySet().stream()
                        .filter(name -> team == null || team.mayReadIn(name))
                        .sorted()
                        .toList(),
                "folders",
                (team == null ? settings.console().folders() : team.folders())
                        .stream().map(SourceFiles::show).toList(),
                "webhooks",
                new TreeSet<>(settings.console().webhooks().keySet()));
    }

    private static int limitOf(RoutingContext request) {
        return request.normalizedPath().startsWith("/api/topic") ? MOST_TOPIC_BYTES : MOST_BODY_BYTES;
    }

    private void answer(RoutingContext request, Description.Endpoint endpoint, Operation operation) {
        try {
            Call call = new Call(
                    endpoint.inputOf(request),
                    Guard.nameOf(request.request(), Guard.teamOf(request)),
                    Guard.teamOf(request));
            // The session's answer depends on who asks.
            Optional<byte[]> reused =
                    endpoint.id().equals("session") ? Optional.empty() : recent.find(request.request(), call);
            if (reused.isPresent()) {
                send(request, endpoint.status(), reused.get());
                return;
            }
            RecentReplies.Asked asked = recent.begin(request.request(), call);
            Object answer = operation.answer(call);
            if (answer instanceof Operation.Download file) {
                if (!file.name().isEmpty()) {
                    request.response().putHeader("Content-Disposition", "attachment; filename=\"" + file.name() + "\"");
                }
                request.response()
                        .putHeader("Content-Type", file.type() + "; charset=utf-8")
                        .end(file.text());
            } else {
                byte[] json = Json.write(answer);
                recent.end(asked, json);
                send(request, endpoint.status(), json);
            }
        } catch (IOException | InterruptedException e) {
            request.fail(FastLoadException.wrap(Fault.UNAVAILABLE, "cannot answer", e));
        } catch (RuleException e) {
            request.fail(new FastLoadException(Fault.USAGE, e.problem(), e));
        }
    }

    private static void fail(RoutingContext request) {
        fail(request, request.statusCode());
    }

    private static void fail(RoutingContext request, int given) {
        Throwable cause = given == 500 && request.failure() != null
                ? request.failure()
                : switch (given) {
                    case 404 -> Refusal.notFound("such route. See /api/openapi.json");
                    case 405 ->
                        new Refusal(given, Fault.USAGE, "the route does not take this method. See /api/openapi.json");
                    case 413 ->
                        new Refusal(
                                given,
                                Fault.USAGE,
                                "the request is over the limit of " + (limitOf(request) >> 10) + " KiB");
                    default -> new Refusal(400, Fault.USAGE, "the request is malformed");
                };
        FastLoadException failure = FastLoadException.wrap(Fault.OTHER, "unexpected failure", cause);
        int status = cause instanceof Refusal refusal
                ? refusal.status()
                : switch (failure.fault()) {
                    case USAGE -> 400;
                    case DATA -> 422;
                    case NOT_READY -> 424;
                    case UNAVAILABLE -> 503;
                    case OTHER -> 500;
                };
        if (status >= 500) {
            LOG.error("Cannot answer {}", request.request().path(), failure);
        }
        Draft.Problem problem = Draft.Problem.of(failure);
        send(
                request,
                status,
                Json.write(new Failure(
                        problem.error(),
                        Units.word(failure.fault()),
                        failure.code(),
                        failure.fault().exitCode(),
                        problem.setting(),
                        problem.line())));
    }

    private static void send(RoutingContext request, int status, byte[] json) {
        if (!request.response().ended() && !request.response().closed()) {
            request.response()
                    .setStatusCode(status)
                    .putHeader("Content-Type", "application/json")
                    .end(Buffer.buffer(json));
        }
    }
}
