package io.fastload.ingest.redis;

import com.google.common.base.CharMatcher;
import com.google.common.net.HostAndPort;
import org.jspecify.annotations.Nullable;

/** What the server knows about one connection. */
final class Client {
    private static final CharMatcher IN_A_NAME = CharMatcher.inRange('!', '~');

    /** The client's own word on what it is. Both are empty until it says. */
    record Library(String name, String version) {}

    private final long id;
    private final HostAndPort peer;
    private final HostAndPort server;
    private final Reply reply;
    private final Transaction transaction = new Transaction();
    private final Turn turn = new Turn();
    private final Activity activity = new Activity();
    private volatile String name = "";
    private volatile Library library = new Library("", "");
    private boolean loggedIn;
    private volatile @Nullable TeamUser teamUser;
    private volatile boolean leaving;

    /** @param server the address at which the client reached this node */
    Client(long id, HostAndPort peer, HostAndPort server, Reply reply) {
        this.id = id;
        this.peer = peer;
        this.server = server;
        this.reply = reply;
    }

    long id() {
        return id;
    }

    HostAndPort peer() {
        return peer;
    }

    HostAndPort server() {
        return server;
    }

    Reply reply() {
        return reply;
    }

    Turn turn() {
        return turn;
    }

    Transaction transaction() {
        return transaction;
    }

    String name() {
        return name;
    }

    void rename(String name) {
        requireOneWord("Client names", name);
        this.name = name;
    }

    /** Refuses what would break a line of CLIENT LIST. */
    static void requireOneWord(String what, String value) {
        if (!IN_A_NAME.matchesAllOf(value)) {
            throw new RedisError("ERR " + what + " cannot contain spaces, newlines or special characters.");
        }
    }

    Library library() {
        return library;
    }

    void use(Library library) {
        this.library = library;
    }

    Activity activity() {
        return activity;
    }

    /** @param user null for the default one */
    void logIn(@Nullable TeamUser user) {
        loggedIn = true;
        teamUser = user;
    }

    /** Null for the default user. */
    @Nullable
    TeamUser teamUser() {
        return teamUser;
    }

    /** A team sees only its own connections. */
    boolean sees(Client other) {
        return teamUser == null || teamUser.equals(other.teamUser);
    }

    boolean isLoggedIn() {
        return loggedIn;
    }

    /** The connection closes once its replies are sent. */
    void leave() {
        leaving = true;
    }

    boolean isLeaving() {
        return leaving;
    }
}
