package io.fastload.internal.sinks.search;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import io.fastload.rules.Spelling;
import io.fastload.sst.TableName;
import io.fastload.sst.internal.sink.Sink;
import io.fastload.sst.internal.sink.SinkAccess;
import io.fastload.sst.internal.sink.SinkSettings;
import io.fastload.sst.internal.sink.SinkTable;
import io.fastload.sst.internal.sink.SinkType;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Elasticsearch and OpenSearch, which agree on all that it calls. */
public final class SearchSinkType implements SinkType {
    private static final Pattern RESERVED = Pattern.compile(
            "_(id|index|source|routing|version|type|seq_no|primary_term|field_names|ignored|doc_count|nested_path|tier)");
    private static final Pattern INDEX = Pattern.compile("[a-z0-9][a-z0-9._-]{0,199}");

    @Override
    public List<String> names() {
        return List.of("elasticsearch", "opensearch");
    }

    @Override
    public Optional<String> placeSetting() {
        return Optional.of("index");
    }

    @Override
    public boolean has(Feature feature) {
        return false;
    }

    @Override
    public void check(SinkSettings settings) {
        checkArgument(
                settings.address().matches("https?://([\\w.-]+|\\[[\\p{XDigit}:]+])(:\\d{1,5})?(/[\\w./-]*)?"),
                "%s takes one URL, such as \"https://search:9200\"",
                settings.kind());
        checkArgument(
                settings.address().startsWith("https") || !settings.options().containsKey("ca_file"),
                "ca_file has no use unless the URL starts with https");
    }

    @Override
    public String place(Optional<String> named, TableName table) {
        String index = named.orElse(Ascii.toLowerCase(table.name()));
        checkArgument(
                INDEX.matcher(index).matches(),
                "an index's name has up to 200 lower-case letters, digits, \".\", \"_\" and \"-\", and starts with a letter or a digit");
        return index;
    }

    @Override
    public void checkFields(List<String> names) {
        Set<String> all = Set.copyOf(names);
        for (String name : names) {
            checkArgument(
                    !RESERVED.matcher(name).matches(),
                    "a search index keeps the name %s for itself",
                    Spelling.quote(name));
            for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
                checkArgument(
                        !all.contains(name.substring(0, dot)),
                        "a search index takes %s for a part of the field %s",
                        Spelling.quote(name),
                        Spelling.quote(name.substring(0, dot)));
            }
        }
    }

    @Override
    public Sink open(SinkSettings settings, SinkAccess access, SinkTable table) throws IOException {
        return new SearchSink(new SearchClient(settings, access), table);
    }
}
