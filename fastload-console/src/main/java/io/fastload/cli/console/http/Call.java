package io.fastload.cli.console.http;

import com.fasterxml.jackson.databind.JsonNode;
import io.fastload.ingest.access.internal.Team;
import io.fastload.rules.Spelling;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.TableName;
import java.time.DateTimeException;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A request that fits the API's description.
 *
 * @param input its path, query and header parameters and its body's fields, by name
 * @param by who to name in the history
 * @param team null unless the token is a team's
 */
public record Call(JsonNode input, String by, @Nullable Team team) {
    public Call(JsonNode input, String by) {
        this(input, by, null);
    }

    /** Whether its caller may know of a table. */
    public boolean sees(TableName table) {
        return team == null || team.owns(table);
    }

    /** One that is required, or has a default. */
    public String text(String name) {
        return input.required(name).asText();
    }

    public int number(String name) {
        return input.required(name).asInt();
    }

    public boolean flag(String name) {
        return input.path(name).asBoolean();
    }

    public Optional<String> find(String name) {
        return input.hasNonNull(name) ? Optional.of(text(name)) : Optional.empty();
    }

    public <T> Optional<T> parsed(String name, Function<String, T> parser) {
        try {
            return find(name).map(parser);
        } catch (DateTimeException | IllegalArgumentException e) {
            throw new FastLoadException(Fault.USAGE, name + " cannot be " + Spelling.quote(text(name)), e);
        }
    }
}
