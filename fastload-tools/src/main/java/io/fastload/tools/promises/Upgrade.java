package io.fastload.tools.promises;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;

/**
 * What the release has just loaded is served, and is never reused as a build. A fixture cannot show the second, because
 * a source file that is unpacked counts as changed.
 */
final class Upgrade implements Promise {
    @Override
    public String subject() {
        return "steps of an upgrade";
    }

    @Override
    public Verdict check(Installation release, Installation current) throws IOException {
        Installation upgraded = new Installation(current.checkout(), release.home());
        Path rows = Files.createDirectories(release.home()).resolve("t.csv");
        String job = Files.writeString(
                        rows.resolveSibling("t.yaml"),
                        "table: t\nsource: {files: t.csv}\nkey: \"${id}\"\nvalue: {json: [name]}\n")
                .toString();
        Map<String, Boolean> steps = new LinkedHashMap<>();

        Files.writeString(rows, "id,name\n1,Ann\n");
        release.run("submit", job);
        checkState(isReused(release.json("submit", job, "--json")), "the release does not reuse its own build");
        steps.put("the release's version is served", upgraded.run("get", "t:1").contains("Ann"));
        steps.put("the release's build is not reused", !isReused(upgraded.json("submit", job, "--json")));
        steps.put("the new build is reused", isReused(upgraded.json("submit", job, "--json")));

        Files.writeString(rows, "id,name\n1,Bo\n");
        release.run("submit", job);
        release.run("rollback", "t");
        upgraded.run("submit", job);
        steps.put(
                "rows that the release rolled back stay out",
                upgraded.run("get", "t:1").contains("Ann"));

        goBack(release, upgraded, job, steps);
        return new Verdict(
                steps.size(),
                steps.entrySet().stream()
                        .filter(step -> !step.getValue())
                        .map(step -> "it is not true that " + step.getKey())
                        .toList());
    }

    /** The release's agent runs beside the new commands, and its commands come back to what those have stored. */
    private static void goBack(Installation release, Installation upgraded, String job, Map<String, Boolean> steps)
            throws IOException {
        Path rows = Path.of(job).resolveSibling("t.csv");
        try (Installation.Server agent = release.serve("agent");
                Jedis client = new Jedis(
                        HostAndPort.from(agent.addresses().required("address").asText()))) {
            Files.writeString(rows, "id,name\n1,Cy\n");
            upgraded.run("submit", job);
            steps.put("the release's agent follows a new load", "{\"name\":\"Cy\"}".equals(client.get("t:1")));
            steps.put(
                    "the release's agent is named as too old for rollback --full",
                    upgraded.refusal("rollback", "t", "--full").contains("too old"));
        }
        upgraded.run("rollback", "t", "--full");
        steps.put(
                "the release reads the log after rollback --full",
                release.run("get", "t:1").contains("Ann"));
        Files.writeString(rows, "id,name\n1,Di\n");
        release.run("submit", job);
        steps.put(
                "the release can load again, and the new commands read that",
                upgraded.run("get", "t:1").contains("Di"));
    }

    private static boolean isReused(JsonNode summary) {
        return summary.required("reused").asBoolean();
    }
}
