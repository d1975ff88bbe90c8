package io.fastload.cli.command;

import io.fastload.cli.config.TopicFile;
import io.fastload.cli.site.SiteTopics;
import io.fastload.cli.terminal.Units;
import io.fastload.collect.registry.Env;
import io.fastload.rules.type.Column;
import io.fastload.sst.Actor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.cli.Option;

/** The commands that change what runs. */
enum TopicChange implements Command {
    PUBLISH(new Help(
            "topic publish",
            List.of("FILE"),
            "Have collectors parse a topic as a file describes it",
            "login.yaml --env prod",
            List.of(
                    envOption(Env.TEST),
                    Command.flag(
                            "force", "Publish a change after which old packets do not fit, or columns are gone")))),
    PROMOTE(new Help(
            "topic promote",
            List.of("TOPIC"),
            "Publish in prod what runs in test",
            "login",
            List.of(Command.flag(
                    "force", "Promote a change after which old packets do not fit, or columns are gone")))),
    ROLLBACK(new Help(
            "topic rollback",
            List.of("TOPIC"),
            "Go back to a topic's revision before",
            "login",
            List.of(envOption(Env.PROD), Command.flag("force", "Withdraw a topic that has no earlier revision")))),
    WITHDRAW(new Help(
            "topic withdraw",
            List.of("TOPIC"),
            "Stop a topic in one environment. Its tables stay",
            "login --env test",
            List.of(envOption(Env.PROD))));

    @SuppressWarnings("ImmutableEnumChecker") // Nothing changes an option.
    private final Help help;

    TopicChange(Help help) {
        this.help = help;
    }

    static Option envOption(Env usual) {
        return Command.valued("env", "ENV", "test or prod. Default: " + usual);
    }

    static Env env(Invocation call, Env usual) {
        String given = call.value("env").map(Column::fold).orElse(usual.toString());
        return Arrays.stream(Env.values())
                .filter(env -> env.toString().equals(given))
                .findFirst()
                .orElseThrow(() -> call.wrong("env", "is test or prod"));
    }

    @Override
    public Help help() {
        return help;
    }

    @Override
    public void run(Invocation call) {
        SiteTopics topics = new SiteTopics(call.site());
        boolean first = topics.all().isEmpty();
        SiteTopics.Outcome outcome = switch (this) {
            case PUBLISH ->
                topics.publish(
                        TopicFile.read(Path.of(call.argument(0))),
                        env(call, Env.TEST),
                        call.has("force"),
                        Actor.name());
            case PROMOTE -> topics.promote(call.argument(0), 0, call.has("force"), Actor.name());
            case ROLLBACK -> topics.rollBack(call.argument(0), env(call, Env.PROD), 0, call.has("force"), Actor.name());
            case WITHDRAW -> topics.withdraw(call.argument(0), env(call, Env.PROD), 0, Actor.name());
        };
        outcome.problems().forEach(problem -> call.terminal().say("Warning: " + problem));
        List<String> lines = new ArrayList<>(List.of("Topic " + outcome.topic() + " (" + outcome.name() + ") "
                + (outcome.revision() == null ? "is withdrawn from " : "is at revision " + outcome.revision() + " in ")
                + outcome.env()
                + (outcome.collectors() == 0 ? "." : ", on " + Units.count(outcome.collectors(), "collector") + ".")));
        if (first) {
            lines.add("It is the only topic in " + call.site().settings().repository());
        }
        if (this == PUBLISH && outcome.env() == Env.TEST) {
            lines.add("To put it in prod: " + call.suggest("topic", "promote", outcome.name()));
        }
        call.report(outcome, lines);
    }
}
