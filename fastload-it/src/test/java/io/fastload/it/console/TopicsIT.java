package io.fastload.it.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.DescriptorProtos;
import io.fastload.it.harness.Collecting;
import io.fastload.it.harness.Running;
import io.fastload.it.harness.Servers;
import io.fastload.it.harness.User;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The console's topic page, with a real collector. */
class TopicsIT {
    @RegisterExtension
    final User user = new User();

    /** Calls each operation on topics, with no collector. */
    static void callEach(Api api) throws IOException {
        String yaml = Files.readString(Collecting.LOGIN);
        assertThat(api.call(400, "POST", "/topic-trials", Map.of("yaml", yaml.replace("u16", "u61")))
                        .path("line")
                        .asInt())
                .isEqualTo(8);
        JsonNode tried = api.call(
                200,
                "POST",
                "/topic-trials",
                Map.of(
                        "yaml",
                        yaml,
                        "hex",
                        HexFormat.of().formatHex(Collecting.login(-1, 7)).substring(8)));
        assertThat(tried.at("/rows/0/row").asText()).contains("18446744073709551615");
        api.call(200, "POST", "/topics", Map.of("yaml", yaml, "env", "test"));
        api.call(400, "POST", "/topics", Map.of("yaml", yaml.replace("u16", "u32"), "env", "test"));
        api.call(200, "POST", "/topics/login/promote", Map.of("revision", 1));
        api.call(200, "POST", "/topics", Map.of("yaml", yaml.replace("uin == 0", "uin < 2"), "env", "prod"));
        assertThat(api.get("/topics/77").at("/environments/1/earlier").asInt()).isEqualTo(1);
        api.call(200, "POST", "/topics/login/rollback", Map.of("env", "prod"));
        assertThat(api.get("/topics").findValuesAsText("revision")).containsExactly("1", "1");
        assertThat(api.call(200, "POST", "/topic-taps", Map.of("yaml", yaml, "env", "prod"))
                        .path("collectors")
                        .asInt())
                .isZero();
        assertThat(api.call(200, "POST", "/rejected-packets", Map.of("env", "prod"))
                        .path("held"))
                .isEmpty();
        assertThat(api.call(200, "POST", "/replays", Map.of("env", "prod", "topic", 77))
                        .path("before")
                        .asInt())
                .isZero();
        api.call(409, "POST", "/topics", Map.of("yaml", yaml, "env", "test", "seen", Map.of()));
        assertThat(api.call(200, "POST", "/topics/login/withdraw", Map.of("env", "prod"))
                        .path("revision")
                        .isNull())
                .isTrue();
        assertThat(api.get("/topics/login/history").findValuesAsText("action"))
                .containsExactly("withdraw", "rollback", "publish", "publish", "publish");
    }

    @Test
    void aTopicIsWrittenBesideLivePacketsPromotedAndWatched() throws Exception {
        Servers.skipUnless(Browser.isInstalled(), "chromium and chromedriver");
        try (Webhook webhook = new Webhook();
                Browser browser = new Browser()) {
            user.useSite(webhook.siteFile());
            Collecting collector = Collecting.start(user);
            Api api = new Api(user);
            browser.open(api.url);
            browser.press("Topics");
            browser.press("New topic");
            browser.sees("pre", "\"uin\":42");
            browser.paste("topic: 6\nname: notes\nformat: json\nfields: [text: strng]\n");
            browser.sees("#topic-problem", "Line 4: unknown type");
            browser.sees(".ace_gutter-cell.ace_error", "4");
            browser.paste(
                    "topic: 6\nname: notes\nformat: json\nfields: [text: string]\nnotify: {webhooks: oncall, silent_for: 2s}\n");

            browser.sees("[role=alert]", "topic is 77, and not 6");

            byte[] packet = Collecting.frame(6, "{\"text\": \"<b id=planted>\"}".getBytes(UTF_8));
            browser.press("Tap");
            await().atMost(Running.PATIENCE).pollInSameThread().until(() -> {
                collector.send(packet);
                return browser.count(".packet tbody tr") == 1;
            });
            browser.sees(".packet", "7b", "text", "<b id=planted>");
            assertThat(browser.count("#planted")).isZero();

            browser.press("Publish to test");
            browser.press("Publish");
            browser.press("Promote to prod");
            browser.press("Promote");
            browser.sees("#notice", "Revision 1 runs in prod");
            assertThat(api.get("/topics").at("/collectors/0/env").asText()).isEqualTo("prod");
            assertThat(browser.errors()).isEmpty();

            assertThat(user.run("topic", "replay", "notes").succeeds().out()).endsWith("now has 0.\n");
            byte[] bad = Collecting.frame(6, "{}".getBytes(UTF_8));
            collector.send(bad, bad, bad);
            await().atMost(Running.PATIENCE).until(() -> webhook.events().equals(List.of("error_rate", "silence")));
            assertThat(user.run("topic", "quarantine").succeeds().out())
                    .contains("3 packets of topic 6", "field text at offset 5");
        }
    }

    @Test
    void rejectedPacketsAreSeenMendedAndReplayedAndNoEditIsLost() throws Exception {
        Servers.skipUnless(Browser.isInstalled(), "chromium and chromedriver");
        String wrong = "topic: 6\nname: notes\nformat: json\nfields:\n  - text: bigint\n";
        Collecting collector = Collecting.start(user);
        Api api = new Api(user);
        api.call(200, "POST", "/topics", Map.of("yaml", wrong, "env", "prod"));
        byte[] packet = Collecting.frame(6, ("{\"text\": \"" + "x".repeat(300) + "\"}").getBytes(UTF_8));
        collector.send(Collections.nCopies(8, packet).toArray(byte[][]::new));
        api.until("/warnings", all -> !all.path("of_collectors").isEmpty());
        try (Browser browser = new Browser()) {
            browser.open(api.url);
            browser.sees(".callout.warn", "Topic notes in prod rejected 8 of its 8 packets");
            browser.press("Topics");
            browser.sees("tbody", "8 rejected");
            browser.press("Show them");
            browser.sees("#rejected", "8 packets did not fit in prod. These are the latest 5.", "field text");
            browser.fits("topics-rejecting");
            browser.press("Open in the editor");
            browser.sees("#shown", "revision 1, which runs in prod");
            browser.paste(wrong.replace("bigint", "string"));
            browser.sees("main", "Revision 1, which runs in prod, rejects it", "300 characters in all");

            browser.press("Topics");
            browser.press("notes");
            browser.sees("#unsaved", "did not publish");
            api.call(200, "POST", "/topics", Map.of("yaml", "# Theirs\n" + wrong, "env", "test"));
            browser.press("Publish to prod");
            browser.press("Publish");
            browser.sees("#conflict", "revision 2", "+ # Theirs");
            browser.fits("topic-conflict");
            browser.press("Combine both");
            browser.sees("[data-editor]", "# Theirs", "text: string");
            browser.press("Publish to prod");
            browser.press("Publish");
            browser.sees("dialog", "tick Force");
            browser.tick("Force it");
            browser.press("Publish");
            browser.sees("#shown", "revision 3, which runs in prod.");
            browser.press("How test differs from prod");
            browser.sees(".difference", "+   - text: bigint");
            browser.press("Show them");
            browser.sees("#rejected", "No rejected packet waits in prod");
            assertThat(api.call(400, "POST", "/topics", Map.of("yaml", wrong, "env", "prod", "force", true))
                            .path("error")
                            .asText())
                    .contains("it has rows");

            browser.press("Withdraw from prod");
            browser.press("Withdraw");
            browser.sees(".history", "Withdrew the topic");
            collector.send(packet);
            browser.press("Show them");
            browser.press("Replay");
            browser.press("Replay");
            browser.sees("#notice", "Of 1 packet, 1 still did not fit");
            writeNewTopics(browser, api, wrong);

            collector.process().kill();
            browser.press("Topics");
            browser.sees("main", "is down, so its group's hours do not finish");
            assertThat(browser.errors()).isEmpty();
        }
    }

    private void writeNewTopics(Browser browser, Api api, String taken) throws IOException {
        browser.press("Topics");
        browser.press("New topic");
        browser.sees("#shown", "an example");
        browser.paste(taken);
        browser.press("Publish to test");
        browser.press("Publish");
        browser.sees("dialog", "exists already");
        browser.press("Close");

        DescriptorProtos.FileDescriptorSet.Builder files = DescriptorProtos.FileDescriptorSet.newBuilder();
        DescriptorProtos.DescriptorProto.Builder wide = files.addFileBuilder()
                .setName("wide.proto")
                .addMessageTypeBuilder()
                .setName("Wide");
        IntStream.rangeClosed(1, 501)
                .forEach(number -> wide.addFieldBuilder()
                        .setName("f" + number)
                        .setNumber(number)
                        .setType(DescriptorProtos.FieldDescriptorProto.Type.TYPE_INT64));
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        CodedOutputStream fields = CodedOutputStream.newInstance(body);
        for (int number = 1; number <= 501; number++) {
            fields.writeInt64(number, 1);
        }
        fields.flush();
        browser.open(
                api.url.resolve("#/new-topic?packet=0200000009" + HexFormat.of().formatHex(body.toByteArray()) + "03"));
        browser.sees("#unsaved", "did not publish");
        browser.paste("topic: 9\nname: wide\nformat: protobuf\nmessage: Wide\n");
        browser.upload(
                "Protobuf descriptors (optional)",
                Files.write(user.folder().resolve("wide.desc"), files.build().toByteArray()));

        browser.sees("main", "These are the first 500 of 501 fields");
        browser.press("Publish to test");
        browser.press("Publish");
        browser.sees("h1", "Topic wide");
    }
}
