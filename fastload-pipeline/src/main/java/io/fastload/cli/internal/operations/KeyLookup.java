package io.fastload.cli.internal.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import io.fastload.cli.site.Site;
import io.fastload.cli.terminal.EntryJson;
import io.fastload.rules.Spelling;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.log.TableState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A key with its value, read from the live version or from a kept one.
 *
 * @param most how many of a collection's members were asked for
 */
@SuppressWarnings("ArrayRecordComponent") // Lookups are never compared.
public record KeyLookup(byte[] key, StoredValue value, int most) {
    /** @throws FastLoadException with {@link ErrorCode#NOT_FOUND} if there is no such key */
    public static KeyLookup of(Site site, byte[] key, Optional<String> version, int most) {
        String shown = Spelling.quote(new String(key, UTF_8));
        return new KeyLookup(
                key,
                version.map(name -> inVersion(name, key, most, site))
                        .orElseGet(() -> inLive(key, shown, most, site))
                        .orElseThrow(() -> new FastLoadException(ErrorCode.NOT_FOUND, "key " + shown + " not found")),
                most);
    }

    public Map<String, Object> json() {
        Map<String, Object> json =
                new LinkedHashMap<>(ImmutableMap.of("key", EntryJson.of(key), "value", EntryJson.of(value, most)));
        if (value.isCollection()) {
            json.putAll(ImmutableMap.of(
                    "type", value.typeName(), "members", value.members().size()));
        }
        return json;
    }

    private static Optional<StoredValue> inLive(byte[] key, String shown, int members, Site site) {
        site.requireRepository();
        List<TableState> tables = site.state().tables();
        TableState table = ownerOf(key, tables)
                .orElseThrow(() -> new FastLoadException(
                        ErrorCode.NOT_FOUND,
                        "key " + shown + " not found: "
                                + (tables.isEmpty()
                                        ? "the repository " + site.settings().repository() + " has no tables"
                                        : "a key starts with its table's prefix, such as "
                                                + tables.stream()
                                                        .limit(5)
                                                        .map(each -> Spelling.quote(each.keyPattern()
                                                                        .prefix())
                                                                + (each.keyPattern()
                                                                                .suffix()
                                                                                .isEmpty()
                                                                        ? ""
                                                                        : " with the suffix "
                                                                                + Spelling.quote(each.keyPattern()
                                                                                        .suffix())))
                                                        .collect(joining(", ")))));
        List<TableState> sharers = tables.stream()
                .filter(each -> each.sharesKeys() && each.owns(key))
                .toList();
        return Optional.ofNullable(StoredValue.joined((sharers.isEmpty() ? List.of(table) : sharers)
                .stream()
                        .flatMap(owner ->
                                site.nodes().get(owner.name(), VersionNames.live(owner), key, members).stream())
                        .toList()));
    }

    /** A version's name tells its table, whose prefix may have been another then. */
    private static Optional<StoredValue> inVersion(String name, byte[] key, int members, Site site) {
        site.requireRepository();
        List<TableState> tables = site.state().tables();
        return tables.stream()
                .filter(table -> table.versions().stream()
                        .anyMatch(version -> version.id().name().equals(name)))
                .findFirst()
                .or(() -> ownerOf(key, tables))
                .flatMap(table -> site.reader(
                                table.name(), VersionNames.named(table, name).id())
                        .get(key, members));
    }

    private static Optional<TableState> ownerOf(byte[] key, List<TableState> tables) {
        return tables.stream().filter(table -> table.owns(key)).findFirst();
    }
}
