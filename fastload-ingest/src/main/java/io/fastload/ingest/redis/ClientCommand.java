package io.fastload.ingest.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import io.fastload.ingest.redis.Subcommands.Subcommand;
import io.fastload.ingest.store.Snapshot;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** CLIENT, with which a client names its connection and looks at it and at the others. */
final class ClientCommand {
    /** So that a list of all clients stays small, whatever they call themselves. */
    private static final int LONGEST_LABEL = 1024;

    private final Clients clients;

    ClientCommand(Clients clients) {
        this.clients = clients;
    }

    List<Command> all() {
        return List.of(Command.keyless(
                "client",
                -2,
                new Subcommands(
                        new Subcommand(
                                "ID",
                                2,
                                "Give this connection's number.",
                                (request, data, client) -> client.reply().integer(client.id())),
                        new Subcommand(
                                "INFO",
                                2,
                                "Describe this connection.",
                                (request, data, client) -> client.reply().report(describe(client))),
                        new Subcommand(
                                "LIST [TYPE <type> | ID <id> ...]",
                                -2,
                                "Describe this node's connections, one a line.",
                                this::list),
                        new Subcommand("GETNAME", 2, "Give this connection's name.", ClientCommand::getName),
                        new Subcommand("SETNAME <name>", 3, "Name this connection.", ClientCommand::setName),
                        new Subcommand(
                                "SETINFO (LIB-NAME|LIB-VER) <value>",
                                4,
                                "Say which library this connection uses.",
                                ClientCommand::setInfo),
                        new Subcommand("NO-EVICT (ON|OFF)", 3, "Accepted, and has no effect.", ClientCommand::agree),
                        new Subcommand("NO-TOUCH (ON|OFF)", 3, "Accepted, and has no effect.", ClientCommand::agree))));
    }

    private static void getName(Request request, Snapshot data, Client client) {
        client.reply().bulk(client.name().isEmpty() ? null : client.name().getBytes(ISO_8859_1));
    }

    private static void setName(Request request, Snapshot data, Client client) {
        client.rename(request.text(2));
        client.reply().status("OK");
    }

    private static void setInfo(Request request, Snapshot data, Client client) {
        Client.Library known = client.library();
        String value = shorten(request.text(3));
        Client.Library library = switch (request.keyword(2)) {
            case "lib-name" -> new Client.Library(value, known.version());
            case "lib-ver" -> new Client.Library(known.name(), value);
            default -> throw new RedisError("ERR Unrecognized option '" + shorten(request.text(2)) + "'");
        };
        Client.requireOneWord(request.text(2), value);
        client.use(library);
        client.reply().status("OK");
    }

    private static void agree(Request request, Snapshot data, Client client) {
        if (!Set.of("on", "off").contains(request.keyword(2))) {
            throw RedisError.syntax();
        }
        client.reply().status("OK");
    }

    private void list(Request request, Snapshot data, Client client) {
        client.reply()
                .report(clients.all().stream()
                        .filter(client::sees)
                        .filter(filterOf(request))
                        .map(ClientCommand::describe)
                        .collect(joining()));
    }

    private static Predicate<Client> filterOf(Request request) {
        if (request.size() == 2) {
            return client -> true;
        }
        if (request.size() == 4 && request.keyword(2).equals("type")) {
            return switch (request.keyword(3)) {
                case "normal" -> client -> true;
                case "master", "replica", "slave", "pubsub" -> client -> false;
                default -> throw new RedisError("ERR Unknown client type '" + shorten(request.text(3)) + "'");
            };
        }
        if (request.size() > 3 && request.keyword(2).equals("id")) {
            Set<Long> ids = IntStream.range(3, request.size())
                    .mapToObj(at -> request.integer(at, "ERR Invalid client ID"))
                    .collect(toSet());
            return client -> ids.contains(client.id());
        }
        throw RedisError.syntax();
    }

    /**
     * Exactly the fields of the Redis that {@link InfoCommand#REDIS_VERSION} names: some clients fail on one that is
     * missing, and others on one that they do not know. Those for what a node does not have are 0, or -1 for "none".
     */
    private static String describe(Client client) {
        Activity activity = client.activity();
        int queued = client.transaction().size();
        return "id=" + client.id() + " addr=" + client.peer() + " laddr=" + client.server() + " fd=-1"
                + " name=" + shorten(client.name()) + " age=" + activity.ageSeconds()
                + " idle=" + activity.idleSeconds() + " flags=" + (queued < 0 ? "N" : "x")
                + " db=0 sub=0 psub=0 ssub=0 multi=" + queued + " qbuf=" + activity.unreadBytes()
                + " qbuf-free=0 argv-mem=0 multi-mem=" + client.transaction().held()
                + " rbs=0 rbp=0 obl=0 oll=0 omem=" + activity.unsentBytes() + " tot-mem=" + activity.totalBytes()
                + " events=r cmd=" + activity.command() + " user="
                + Optional.ofNullable(client.teamUser()).map(TeamUser::name).orElse(Users.DEFAULT) + " redir=-1 resp="
                + client.reply().protocol()
                + " lib-name=" + client.library().name() + " lib-ver="
                + client.library().version() + "\n";
    }

    private static String shorten(String label) {
        return Ascii.truncate(label, LONGEST_LABEL, "");
    }
}
