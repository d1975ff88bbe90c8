package io.fastload.cli.console.http;

import com.google.common.io.Resources;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The pages' files, from the jars. They hold no data, so they need no token. */
final class Assets {
    private static final Pattern OWN = Pattern.compile("(/[a-z-]+)+\\.(html|js|css|svg)");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");
    private static final String ACE = "ace-builds/1.41.0/";
    /** The libraries' files, by their paths in the pages. */
    private static final Map<String, String> VENDOR = Map.of(
            "/vendor/chart.js", "chart.js/4.5.1/dist/chart.umd.min.js",
            "/vendor/ace.js", ACE + "src-min-noconflict/ace.js",
            "/vendor/ace-yaml.js", ACE + "src-min-noconflict/mode-yaml.js",
            "/vendor/ace.css", ACE + "css/ace.css",
            "/vendor/diff.js", "diff/5.1.0/dist/diff.min.js");

    private Assets() {}

    static void serve(RoutingContext request) {
        String path = request.normalizedPath().equals("/") ? "/index.html" : request.normalizedPath();
        byte[] content = Optional.of(path)
                .filter(OWN.asMatchPredicate())
                .flatMap(own -> read(
                        VENDOR.containsKey(own)
                                ? "META-INF/resources/webjars/" + VENDOR.get(own)
                                : "console/web" + own))
                .orElseThrow(() -> Refusal.notFound("such page"));
        request.response()
                .putHeader("Content-Type", TYPES.get(path.substring(path.lastIndexOf('.') + 1)) + "; charset=utf-8")
                .end(Buffer.buffer(content));
    }

    static Optional<byte[]> read(String resource) {
        try {
            URL found = Assets.class.getResource("/" + resource);
            return found == null ? Optional.empty() : Optional.of(Resources.toByteArray(found));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
