package io.fastload.cli.console.schedule;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import com.google.common.hash.Hashing;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.cli.console.jobs.DataTime;
import io.fastload.cli.console.jobs.Revision;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.VersionId;
import io.fastload.sst.internal.SystemClock;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.repository.RunHistory;
import io.fastload.sst.repository.Shelf;
import io.fastload.sst.repository.Ticket;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The runs that consoles have taken on. Each file here is created once, which is what keeps a run from starting twice. */
public final class RunQueue {
    private static final int MOST_TICKETS = 1000;
    private static final Duration KEYS_LAST = Duration.ofDays(7);

    /** That one turn of a ticket has been started. */
    record Claim(Instant at) {}

    private final RunHistory history;
    private final InstantSource clock;
    private final Shelf<Ticket> tickets;
    private final Shelf<Ticket> requests;
    private final Shelf<Claim> claims;

    public RunQueue(Repository repository) {
        clock = repository.clock();
        history = repository.runs();
        tickets = history.queue();
        requests = repository.shelf("requests", Ticket.class);
        claims = repository.shelf("claims", Claim.class);
    }

    /** One that is not in the queue yet. */
    public static Ticket ticket(
            Revision job, DataTime time, List<String> flags, @Nullable Instant scheduledFor, String by) {
        Instant now = SystemClock.now();
        String id = VersionId.startedAt(now) + HexFormat.of().toHexDigits(new SecureRandom().nextLong(), 6);
        return new Ticket(
                id,
                job.table(),
                job.name(),
                job.revision(),
                by,
                now,
                scheduledFor,
                time.date(),
                time.hour(),
                flags,
                new Ticket.Turn(1, now, 0, List.of()));
    }

    /** Oldest first, without those that are damaged. */
    public List<Ticket> all() {
        return tickets.names().stream()
                .flatMap(id -> tickets.readIfSound(id).stream())
                .sorted(comparing(Ticket::at))
                .toList();
    }

    public Optional<Ticket> find(String id) {
        return tickets.readIfSound(id);
    }

    /**
     * Returns the ticket that stands for this one: the first that had its key, or with no key, one like it that has yet to end.
     */
    @CanIgnoreReturnValue
    public synchronized Ticket add(Ticket wanted, @Nullable String key) {
        Optional<Ticket> earlier = key == null
                ? all().stream()
                        .filter(other -> isAlike(other, wanted)
                                && history.cancelledBy(other.id()).isEmpty())
                        .findFirst()
                : requests.readIfSound(nameOf(key));
        if (earlier.isEmpty() && tickets.names().size() >= MOST_TICKETS) {
            throw new FastLoadException(Fault.UNAVAILABLE, "the queue is full, with " + MOST_TICKETS + " runs");
        }
        Ticket ticket = earlier.orElseGet(() -> key == null || requests.create(nameOf(key), wanted)
                ? wanted
                : requests.readIfSound(nameOf(key)).orElseGet(() -> {
                    requests.replace(nameOf(key), wanted);
                    return wanted;
                }));
        // A ticket leaves the queue only once its run has a record.
        if (find(ticket.id()).isEmpty()
                && history.find(ticket.table(), ticket.id()).isEmpty()) {
            tickets.create(ticket.id(), ticket);
        }
        return ticket;
    }

    /** Tells the tickets whose present turn has been started. */
    public Predicate<Ticket> started() {
        Set<String> names = Set.copyOf(claims.names());
        return ticket -> names.contains(claimOf(ticket));
    }

    /** Of all the consoles that try, one gets true. */
    boolean claim(Ticket ticket) {
        if (!claims.create(claimOf(ticket), new Claim(clock.instant()))) {
            return false;
        }
        // Another console may have seen the run through, and cleared its claim, since the ticket was read.
        if (find(ticket.id()).equals(Optional.of(ticket))) {
            return true;
        }
        claims.delete(claimOf(ticket));
        return false;
    }

    Optional<Instant> claimedAt(Ticket ticket) {
        return claims.readIfSound(claimOf(ticket)).map(Claim::at);
    }

    /** The caller has claimed its turn. */
    void revise(Ticket ticket) {
        tickets.replace(ticket.id(), ticket);
    }

    static String keyOf(String job, Instant due) {
        return "schedule " + job + " " + due;
    }

    void forgetKey(String key) {
        requests.delete(nameOf(key));
    }

    void again(Ticket ticket, Ticket.Turn next) {
        tickets.replace(ticket.id(), ticket.at(next));
        claims.delete(claimOf(ticket));
    }

    void remove(Ticket ticket) {
        tickets.delete(ticket.id());
        claims.delete(claimOf(ticket));
    }

    /** The runs that schedules have asked for in the last week. */
    List<Ticket> scheduled() {
        return requests.names().stream()
                .flatMap(name -> requests.readIfSound(name).stream())
                .filter(ticket -> ticket.scheduledFor() != null)
                .toList();
    }

    /** Takes back a job's runs for times that have yet to come, so that those times get runs of their own. */
    void withdrawAfter(String job, Instant now) {
        Predicate<Ticket> early = ticket -> ticket.job().equals(job)
                && ticket.scheduledFor() != null
                && ticket.scheduledFor().isAfter(now);
        Predicate<Ticket> started = started();
        for (Ticket ticket : all().stream().filter(early).toList()) {
            if (started.test(ticket)) {
                history.cancel(ticket.id(), "the scheduler");
            } else {
                remove(ticket);
            }
        }
        requests.names().stream()
                .filter(name -> requests.readIfSound(name).filter(early).isPresent())
                .forEach(requests::delete);
    }

    void forgetOldKeys() {
        for (String name : requests.names()) {
            requests.readIfSound(name)
                    .filter(ticket -> ticket.at().plus(KEYS_LAST).isBefore(clock.instant()))
                    .ifPresent(old -> requests.delete(name));
        }
    }

    private static boolean isAlike(Ticket one, Ticket other) {
        return one.scheduledFor() == null
                && one.job().equals(other.job())
                && one.revision() == other.revision()
                && Objects.equals(one.date(), other.date())
                && Objects.equals(one.hour(), other.hour())
                && one.flags().equals(other.flags());
    }

    private static String nameOf(String key) {
        return Hashing.sha256().hashString(key, UTF_8).toString();
    }

    private static String claimOf(Ticket ticket) {
        return ticket.id() + "." + ticket.turn().number();
    }
}
