package io.fastload.cli.config;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import io.fastload.cli.internal.yaml.Section;
import io.fastload.cli.internal.yaml.Setting;
import io.fastload.rules.type.Column;
import io.fastload.sst.internal.sink.SinkAccess;
import io.fastload.sst.internal.sink.SinkSettings;
import io.fastload.sst.internal.sink.SinkType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The {@code sinks} of a site file, and those of a job file. */
final class SinksSection {
    private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9_-]{0,63}");
    private static final Pattern RATE = Pattern.compile("(\\d{1,12})(k?)(?:keys)?(?:/s(?:ec(?:ond)?)?)?");
    private static final List<String> COMMON = List.of("user", "password_file", "ca_file", "rate");
    private static final int MOST_OF_A_JOB = 16;

    private SinksSection() {}

    /** By name, in lower case. */
    static Map<String, SiteSettings.SiteSink> ofSite(Setting sinks) {
        Map<String, SinkType> types = SinkType.all();
        Map<String, SiteSettings.SiteSink> all = new LinkedHashMap<>();
        for (Setting sink : sinks.entries()) {
            List<String> kinds = sink.entries().stream()
                    .map(entry -> Column.fold(entry.name()))
                    .filter(types::containsKey)
                    .toList();
            if (kinds.size() != 1) {
                throw sink.wrong(sink.label() + " needs exactly one of: " + String.join(", ", types.keySet()));
            }
            all.put(nameOf(sink, sink.name()), read(sink, kinds.get(0), requireNonNull(types.get(kinds.get(0)))));
        }
        return all;
    }

    /** They may be a list of names, each with its settings or not, or a map. */
    static List<Job.SinkUse> ofJob(Setting sinks) {
        Map<String, Job.SinkUse> all = new LinkedHashMap<>();
        boolean none = sinks.isEmptyList()
                || (!sinks.isList()
                        && !sinks.isMap()
                        && Column.fold(sinks.text()).equals("none"));
        for (Setting item : none ? List.<Setting>of() : sinks.items()) {
            for (Setting sink : item.isMap() ? item.entries() : List.of(item)) {
                String name = nameOf(sink, item.isMap() ? sink.name() : sink.text());
                Map<String, String> settings = new LinkedHashMap<>();
                (item.isMap() ? sink.entries() : List.<Setting>of())
                        .forEach(entry -> settings.put(Column.fold(entry.name()), entry.text()));
                if (all.put(name, new Job.SinkUse(name, settings, sink.path())) != null || all.size() > MOST_OF_A_JOB) {
                    throw sink.wrong("a job names each sink once, and at most " + MOST_OF_A_JOB);
                }
            }
        }
        return List.copyOf(all.values());
    }

    private static String nameOf(Setting setting, String name) {
        if (!NAME.matcher(Column.fold(name)).matches()) {
            throw setting.wrong(
                    "a sink's name has up to 64 letters, digits, \"_\" and \"-\". Its address belongs in the site file, under that name");
        }
        return Column.fold(name);
    }

    private static SiteSettings.SiteSink read(Setting sink, String kind, SinkType type) {
        Section section = new Section(
                sink,
                ImmutableList.<String>builder()
                        .add(kind)
                        .addAll(COMMON)
                        .addAll(type.options())
                        .build());
        Map<String, String> options = new TreeMap<>();
        Stream.concat(type.options().stream(), Stream.of("user", "password_file", "ca_file"))
                .forEach(name -> section.find(name)
                        .ifPresent(given -> options.put(
                                name,
                                name.equals("tls")
                                        ? String.valueOf(given.flag())
                                        : name.endsWith("_file") ? "" : given.text())));
        Setting address = section.require(kind);
        SinkSettings settings = new SinkSettings(
                Column.fold(sink.name()),
                kind,
                address.items().stream().map(item -> item.text().strip()).collect(Collectors.joining(",")),
                options,
                section.find("rate").map(SinksSection::rate).orElse(type.usualRate()));
        if (settings.address().contains("@")) {
            throw address.wrong(address.label() + " must not have a password in it. Use user and password_file");
        }
        if (section.find("password_file").isEmpty()) {
            section.forbid("needs password_file too", "user");
        }
        try {
            type.check(settings);
        } catch (IllegalArgumentException e) {
            throw address.wrong(sink.label() + ": " + e.getMessage());
        }
        return new SiteSettings.SiteSink(
                settings,
                () -> new SinkAccess(
                        options.getOrDefault("user", ""),
                        section.find("password_file").map(SiteFile::secretText).orElse(""),
                        section.find("ca_file").map(SiteFile::secretText).orElse("")));
    }

    /** 0 for unlimited. */
    static long rate(Setting rate) {
        String text = Column.fold(rate.text())
                .replaceAll("(?<=\\d)[,_ ](?=\\d{3}(?!\\d))", "")
                .replace(" ", "");
        if (text.equals("unlimited")) {
            return 0;
        }
        Matcher parts = RATE.matcher(text);
        if (!parts.matches() || Long.parseLong(parts.group(1)) == 0) {
            throw rate.wrong(rate.label() + " is a number of keys a second, such as 50000/s, or unlimited");
        }
        return Long.parseLong(parts.group(1)) * (parts.group(2).isEmpty() ? 1 : 1000);
    }
}
