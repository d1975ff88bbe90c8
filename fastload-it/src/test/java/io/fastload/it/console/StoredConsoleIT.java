package io.fastload.it.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.fastload.it.harness.Stored;
import io.fastload.it.harness.User;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A console that starts on the home which release 0.1's console left. */
class StoredConsoleIT {
    @RegisterExtension
    final User user = new User();

    @Test
    void itAnswersAsTheReleaseDidAndKnowsTheRunThatWaited() throws IOException {
        Stored.unpack(Stored.RELEASE_0_1, user);
        Api api = new Api(user);

        Stored.assertSameAnswers("console", user, path -> withoutLaterEvents(api.get("/" + path)));
        assertThat(api.get("/runs?job=late").path("runs"))
                .map(run -> run.path("by").asText())
                .contains("the scheduler");
        JsonNode saved = api.get("/tables/saved").at("/jobs/0");
        assertThat(saved.path("paused").asBoolean()).isTrue();
        assertThat(saved.path("schedule_note").asText()).contains("either the day of the month */2 or the weekday");
    }

    /** The release's history had only what the log says of versions that were served, and of holds. */
    private static JsonNode withoutLaterEvents(JsonNode answer) {
        if (answer.path("events") instanceof ArrayNode events) {
            events.removeIf(
                    event -> event.path("action").asText().matches(".*_job|cancel|retain|remove|discard|keep_out"));
        }
        return answer;
    }
}
