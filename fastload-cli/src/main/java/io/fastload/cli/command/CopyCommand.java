package io.fastload.cli.command;

import com.google.common.base.Preconditions;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.MoreFiles;
import io.fastload.cli.config.Quantities;
import io.fastload.cli.internal.operations.VersionNames;
import io.fastload.cli.internal.site.OtherSite;
import io.fastload.cli.internal.sites.AllSites;
import io.fastload.cli.internal.sites.OtherSites;
import io.fastload.cli.internal.sites.VersionCopy;
import io.fastload.cli.terminal.Units;
import io.fastload.rules.type.Column;
import io.fastload.sst.Actor;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.TableState;
import io.fastload.sst.repository.internal.FileCopy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

final class CopyCommand implements Command {
    @Override
    public Help help() {
        return new Help(
                "copy",
                List.of("TABLE", "[VERSION]"),
                "Put the live version, or a named one, in another site, and leave it prepared there",
                "passenger --to eu.yaml --switch",
                List.of(
                        Command.valued("to", "SITE_FILE", "The other site's file, or its name under sites"),
                        Command.flag("switch", "Serve it there"),
                        Command.valued(
                                "rate",
                                "SIZE",
                                "What to send in a second, such as 20MB. Default: the site's rate, else 100MB"),
                        Command.flag("verify", "Also read back the files that the site has from earlier copies"),
                        Command.valued(
                                "to-home", "DIR", "The other site's home, if its repository or node is embedded")));
    }

    @Override
    public void run(Invocation call) {
        OtherSites sites = new OtherSites(call.site(), Actor.name(), call.terminal()::say);
        OtherSite other = destination(call, sites);
        TableState table = call.site().table(call.argument(0));
        VersionId version = call.optionalArgument(1)
                .map(name -> VersionNames.named(table, name).id())
                .orElseGet(() -> VersionNames.live(table));
        call.openLog();
        if (call.has("switch")) {
            new AllSites(call.site()).requireNotRolledBack(table, version, call.terminal()::say);
        }
        VersionCopy.Result result = sites.with(other, site -> {
            VersionCopy copy = new VersionCopy(call.site().repository(), site, table.name(), version);
            return (call.has("verify") ? copy.trustingNothing() : copy)
                    .run(call.has("switch") ? VersionCopy.Goal.LIVE : VersionCopy.Goal.PREPARED, () -> {});
        });
        FileCopy.Sent sent = result.sent();
        String sentence = "Version " + version + " of " + table.name()
                + switch (result.state()) {
                    case LIVE -> " is live at ";
                    case PREPARED -> " is prepared at ";
                    case HELD -> " is not served, since the table is held at ";
                    case SERVED_BEFORE -> " is kept from before at ";
                    case ROLLED_BACK -> " has data that was rolled back, so it is marked as bad at ";
                }
                + other.name() + ".";
        call.report(
                ImmutableMap.of(
                        "table",
                        table.name(),
                        "version",
                        version,
                        "site",
                        other.name(),
                        "state",
                        Units.word(result.state()),
                        "files_sent",
                        sent.files(),
                        "bytes_sent",
                        sent.bytes(),
                        "files_there",
                        sent.filesThere(),
                        "message",
                        sentence),
                List.of(
                        sentence,
                        "Sent " + Units.bytes(sent.bytes()) + " in " + Units.count(sent.files(), "file")
                                + ". The site had " + Units.count(sent.filesThere()) + " already."));
        if (call.has("switch") && result.state() == VersionCopy.State.ROLLED_BACK) {
            throw new FastLoadException(
                    Fault.DATA,
                    "nothing was switched. To serve it all the same, run switch at that site, with the version's name");
        }
    }

    private static OtherSite destination(Invocation call, OtherSites sites) {
        String to = call.value("to").orElseThrow(() -> call.wrong("to", "must name the other site's file"));
        boolean isName = call.site().settings().platform().sites().containsKey(Column.fold(to))
                || (TableName.isValid(to) && !Files.exists(Path.of(to)));
        OtherSite named = isName
                ? sites.named(to)
                : new OtherSite(
                        MoreFiles.getNameWithoutExtension(Path.of(to)), Path.of(to), null, OtherSite.USUAL_RATE);
        return new OtherSite(
                named.name(),
                named.file(),
                call.value("to-home")
                        .map(home -> Path.of(home).toAbsolutePath())
                        .orElse(named.home()),
                call.value("rate").map(text -> rate(text, call)).orElse(named.rate()));
    }

    private static long rate(String text, Invocation call) {
        try {
            long rate = Quantities.bytesPerSecond(text);
            Preconditions.checkArgument(rate >= 1000);
            return rate;
        } catch (IllegalArgumentException e) {
            throw call.wrong("rate", "takes a size with its unit, such as 20MB, of at least 1kB");
        }
    }
}
