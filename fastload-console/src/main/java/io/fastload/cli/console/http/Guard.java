package io.fastload.cli.console.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.net.InetAddresses;
import io.fastload.cli.config.SiteSettings;
import io.fastload.ingest.access.Secret;
import io.fastload.ingest.access.internal.Team;
import io.fastload.rules.Spelling;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides whether a request gets in: by the name that it calls the console, the page that it comes from, and its token. */
final class Guard {
    private static final String POLICY =
            "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'";
    private static final String TEAM = "team";
    private static final int LONGEST_NAME = 64;

    private final Secret token;
    private final Secret readToken;
    private final Supplier<List<Team>> teams;
    private final Set<String> names = new HashSet<>(Set.of("localhost"));
    private final Optional<String> publicAuthority;

    Guard(InetSocketAddress address, SiteSettings settings) {
        token = settings.token().get();
        readToken = settings.console().readToken().get();
        teams = settings.platform().teams();
        Optional<URI> url = Optional.ofNullable(settings.console().url());
        names.add(Ascii.toLowerCase(address.getHostString()));
        url.map(URI::getHost).map(Ascii::toLowerCase).ifPresent(names::add);
        publicAuthority = url.map(URI::getRawAuthority);
    }

    /** For pages and the API alike. Another site can point a name of its own at this address, but cannot make an address its name. */
    void checkHost(RoutingContext context) {
        context.response()
                .putHeader("Content-Security-Policy", POLICY)
                .putHeader("X-Content-Type-Options", "nosniff")
                .putHeader("Referrer-Policy", "same-origin")
                .putHeader("Cache-Control", "no-store");
        String name = Ascii.toLowerCase(hostOf(context.request()).replaceFirst(":\\d+$", ""));
        if (!names.contains(name) && !InetAddresses.isUriInetAddress(name)) {
            throw new Refusal(
                    403,
                    Fault.USAGE,
                    "the console does not go by the name " + Spelling.quote(name)
                            + ". To allow it, set console.url in the site file");
        }
        context.next();
    }

    /** Before the body is read. */
    void checkCall(RoutingContext context) {
        HttpServerRequest request = context.request();
        String origin =
                requireNonNullElse(request.getHeader("Origin"), hostOf(request)).replaceFirst("^https?://", "");
        boolean foreign =
                Set.of("cross-site", "same-site").contains(Strings.nullToEmpty(request.getHeader("Sec-Fetch-Site")));
        if (foreign
                || !(origin.equalsIgnoreCase(hostOf(request))
                        || publicAuthority.filter(origin::equalsIgnoreCase).isPresent())) {
            throw new Refusal(403, Fault.USAGE, "another site's page may not call the console");
        }
        // It is kept with the request, which must not pass for the site's own if the team goes meanwhile.
        Optional<Team> team = teams.get().stream()
                .filter(each -> each.token().get().isSet() && each.token().get().admits(authorizationOf(request)))
                .findFirst();
        team.ifPresent(found -> context.put(TEAM, found));
        if (team.isEmpty() && !mayWrite(request)) {
            if (!readToken.isSet() || !readToken.admits(authorizationOf(request))) {
                context.response().putHeader("WWW-Authenticate", "Bearer");
                throw new Refusal(401, Fault.USAGE, "this needs the console's token, as Authorization: Bearer TOKEN");
            }
            if (!request.method().equals(HttpMethod.GET)) {
                throw new Refusal(403, Fault.USAGE, "this token may only read");
            }
        }
        boolean hasBody = request.getHeader("Transfer-Encoding") != null
                || !requireNonNullElse(request.getHeader("Content-Length"), "0").equals("0");
        if (hasBody
                && !Strings.nullToEmpty(request.getHeader("Content-Type")).matches("(?i)application/json\\s*(;.*)?")) {
            throw new Refusal(415, Fault.USAGE, "a request's body is JSON, with Content-Type: application/json");
        }
        context.next();
    }

    boolean hasToken() {
        return token.isSet();
    }

    boolean mayWrite(HttpServerRequest request) {
        return !token.isSet() || token.admits(authorizationOf(request));
    }

    /** Null unless the token is a team's. */
    static @Nullable Team teamOf(RoutingContext context) {
        return context.get(TEAM);
    }

    /** People share a token, so their name is only what they say it is. Their token's team and their address go with it. */
    static String nameOf(HttpServerRequest request, @Nullable Team team) {
        try {
            String given = Spelling.printable(
                    URLDecoder.decode(Strings.nullToEmpty(request.getHeader("X-FastLoad-User")), UTF_8)
                            .strip());
            return (given.isEmpty() ? "console" : Ascii.truncate(given, LONGEST_NAME, "..."))
                    + (team == null ? "" : " of team " + team.name()) + " from "
                    + request.remoteAddress().hostAddress();
        } catch (IllegalArgumentException e) {
            throw new FastLoadException(Fault.USAGE, "X-FastLoad-User is not percent-encoded text", e);
        }
    }

    private static String hostOf(HttpServerRequest request) {
        return Strings.nullToEmpty(request.getHeader("Host"));
    }

    private static String authorizationOf(HttpServerRequest request) {
        return Strings.nullToEmpty(request.getHeader("Authorization"));
    }
}
