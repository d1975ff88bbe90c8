package io.fastload.ingest.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.security.MessageDigest;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A token or a password. It does not show in a message or a log. */
public final class Secret {
    public static final Secret NONE = new Secret("");

    /** The one that it presents, and then any others that it accepts. Empty for none. */
    private final Supplier<List<HashCode>> digests;

    /** @param text empty for none */
    public Secret(String text) {
        this(Suppliers.ofInstance(
                text.isEmpty() ? List.of() : List.of(Hashing.sha256().hashString(text, UTF_8))));
    }

    private Secret(Supplier<List<HashCode>> digests) {
        this.digests = digests;
    }

    /** One that is whatever the supplier gives at each use. */
    public static Secret following(Supplier<Secret> current) {
        return new Secret(() -> current.get().digests.get());
    }

    /** The same, but it accepts another too. */
    public Secret or(Secret other) {
        return new Secret(Suppliers.ofInstance(Stream.concat(digests.get().stream(), other.digests.get().stream())
                .toList()));
    }

    public boolean isSet() {
        return !digests.get().isEmpty();
    }

    /** Whether some text would pass for both. */
    public boolean overlaps(Secret other) {
        return !Collections.disjoint(digests.get(), other.digests.get());
    }

    /** Compares digests, in a time that says nothing of the secret or its length. */
    public boolean matches(byte[] offered) {
        byte[] digest = Hashing.sha256().hashBytes(offered).asBytes();
        return accepted().stream().anyMatch(own -> MessageDigest.isEqual(own.asBytes(), digest));
    }

    /** An Authorization header. It has the digest in hex, so that a token of any characters fits. */
    public String bearer() {
        return "Bearer " + accepted().get(0);
    }

    /** Whether an Authorization header has the token or its digest. */
    public boolean admits(String header) {
        boolean isDigest = accepted().stream()
                .anyMatch(own ->
                        MessageDigest.isEqual(("Bearer " + own).getBytes(ISO_8859_1), header.getBytes(ISO_8859_1)));
        boolean isToken = header.regionMatches(true, 0, "Bearer ", 0, 7)
                && matches(header.substring(7).getBytes(ISO_8859_1));
        return isDigest || isToken;
    }

    @Override
    public String toString() {
        return isSet() ? "(secret)" : "(none)";
    }

    private List<HashCode> accepted() {
        List<HashCode> known = digests.get();
        return known.isEmpty() ? List.of(Hashing.sha256().hashString("", UTF_8)) : known;
    }
}
