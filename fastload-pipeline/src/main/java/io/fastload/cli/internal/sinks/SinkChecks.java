package io.fastload.cli.internal.sinks;

import io.fastload.cli.config.Job;
import io.fastload.cli.config.SiteSettings;
import io.fastload.cli.site.Site;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.internal.sink.SinkSettings;
import io.fastload.sst.internal.sink.SinkTable;
import io.fastload.sst.internal.sink.SinkType;
import io.fastload.sst.log.SinkChange;
import io.fastload.sst.log.SinkState;
import io.fastload.sst.log.Sinks;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.manifest.Manifest;
import java.util.List;
import java.util.Optional;

/** Refuses, before anything is built, sinks that could not take a job's table. */
public final class SinkChecks {
    private SinkChecks() {}

    /** The job's sinks, as the log is to have them. This needs only the job file and the site file. */
    public static SinkChange.Choose choices(Job job, SiteSettings site) {
        return new SinkChange.Choose(
                job.table(),
                job.applying(() -> job.sinks().stream()
                        .map(use -> RuleException.in(use.setting(), () -> choice(use, job, site)))
                        .toList()),
                job.webhooks());
    }

    /** @param under the version whose keys a merge keeps */
    public static void requireFit(Job job, Site site, SiteState state, Optional<Manifest> under) {
        SinkChange.Choose chosen = choices(job, site.settings());
        chosen.requireFreePlaces(state);
        Sinks before = state.table(job.table()).map(TableState::sinks).orElse(Sinks.NONE);
        for (SinkState sink : (job.setsSinks() ? chosen.from(before) : before).list()) {
            SiteSettings.SiteSink known = site.settings().sinks().get(sink.name());
            if (known != null
                    && (job.ttl() != null || under.filter(SinkTable::expires).isPresent())
                    && !known.settings().type().has(SinkType.Feature.EXPIRY)) {
                throw job.file()
                        .blame(RuleException.at(job.ttl() != null ? "ttl" : "sinks", noExpiry(known.settings())));
            }
        }
        List<String> old = job.sinks().isEmpty() && !job.rules().options().sharesKeys()
                ? List.of()
                : site.nodes().tooOldForNewEntries();
        if (!old.isEmpty()) {
            throw new FastLoadException(
                    ErrorCode.NODE_UNFIT,
                    "the agent of " + String.join(" and of ", old) + " is too old for "
                            + (job.sinks().isEmpty() ? "share_keys" : "sinks") + ". Upgrade the agents first");
        }
    }

    /** Refuses fields whose names a sink cannot hold. They are known only once the source is planned. */
    public static void requireFields(Job job, SiteSettings site, List<String> fields) {
        for (Job.SinkUse use : job.sinks()) {
            try {
                Optional.ofNullable(site.sinks().get(use.name()))
                        .ifPresent(sink -> sink.settings().type().checkFields(fields));
            } catch (IllegalArgumentException e) {
                throw job.file()
                        .blame(RuleException.at(
                                use.setting(),
                                "the sink " + use.name() + " cannot take the table: " + e.getMessage()
                                        + ". Rename the field"));
            }
        }
    }

    static String noExpiry(SinkSettings sink) {
        return "keys with a ttl cannot go to the sink " + sink.name() + ", since " + sink.kind()
                + " would keep them after they have expired";
    }

    private static SinkChange.Choice choice(Job.SinkUse use, Job job, SiteSettings site) {
        SiteSettings.SiteSink sink = site.sinks().get(use.name());
        if (sink == null) {
            throw new RuleException(
                    site.sinks().isEmpty()
                            ? "the job names the sink " + use.name() + ", and the site file has none under sinks"
                            : Spelling.unknown("sink", use.name(), site.sinks().keySet()));
        }
        SinkType type = sink.settings().type();
        for (String setting : use.settings().keySet()) {
            if (!type.placeSetting().equals(Optional.of(setting))) {
                throw new RuleException("the sink " + use.name() + " takes "
                        + type.placeSetting().map(only -> "only " + only).orElse("no settings") + " in a job, and not "
                        + Spelling.quote(setting));
            }
        }
        if (type.placeSetting().isEmpty() && job.keyPattern().isEveryKey()) {
            throw RuleException.at(
                    "prefix",
                    "the sink " + use.name()
                            + " needs a prefix or a suffix, by which to tell the table's keys from those of other programs");
        }
        if (job.ttl() != null && !type.has(SinkType.Feature.EXPIRY)) {
            throw RuleException.at("ttl", noExpiry(sink.settings()));
        }
        try {
            return new SinkChange.Choice(
                    use.name(), type.place(type.placeSetting().map(use.settings()::get), job.table()));
        } catch (IllegalArgumentException e) {
            throw new RuleException(String.valueOf(e.getMessage()));
        }
    }
}
