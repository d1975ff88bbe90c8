package io.fastload.sst.layout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.fastload.rules.row.Cell;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.internal.SystemClock;
import io.fastload.sst.internal.row.RowPrinter;
import io.fastload.sst.internal.row.RowSchema;
import io.fastload.sst.internal.row.RowSchemas;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A value as it is stored: a byte for its type and flags, its expiry and its data's hour if the flags say so, then a
 * string's bytes, a hash's names and values in turn, each after its length as a varint, or a collection's {@link Head}.
 * A typed row passes for the string or the hash that it prints as.
 */
public final class StoredValue {
    /** A merge deleted the key. It is a value of its own, and not RocksDB's tombstone, so that it can carry an hour. */
    public static final byte DELETED = 0;

    public static final byte STRING = 1;
    public static final byte HASH = 2;
    public static final byte LIST = 3;
    public static final byte SET = 4;
    public static final byte ZSET = 5;

    /** Some of a large collection's members. It is no key of its own. */
    public static final byte PAGE = 6;

    public static final long NEVER = Long.MAX_VALUE;

    private static final int TYPE = 0x3F;
    private static final int DATED = 0x40;
    private static final int EXPIRES = 0x80;
    private static final int LONGEST_VARINT = 5;

    private static final List<String> TYPE_NAMES = List.of("none", "string", "hash", "list", "set", "zset", "none");
    private static final byte JSON_ROW = RowSchema.Shape.JSON.type();
    private static final byte HASH_ROW = RowSchema.Shape.HASH.type();
    private static final ThreadLocal<byte[]> PRINTING = ThreadLocal.withInitial(() -> new byte[64 << 10]);
    private static final Pages NO_PAGES = name -> null;

    private final byte[] bytes;
    private final int content;

    private final Pages pages;
    private final RowSchemas schemas;

    public StoredValue(byte[] bytes) {
        this(bytes, NO_PAGES, RowSchemas.NONE);
    }

    /** One that may be a typed row. */
    public StoredValue(byte[] bytes, RowSchemas schemas) {
        this(bytes, NO_PAGES, schemas);
    }

    private StoredValue(byte[] bytes, Pages pages, RowSchemas schemas) {
        this.pages = pages;
        this.schemas = schemas;
        if (bytes.length == 0 || (bytes[0] & TYPE) > HASH_ROW) {
            throw new FastLoadException(
                    Fault.OTHER, "a stored value has a type that this FastLoad does not know. Upgrade FastLoad");
        }
        this.bytes = bytes;
        content = 1 + (has(EXPIRES) ? Long.BYTES : 0) + (has(DATED) ? Integer.BYTES : 0);
    }

    /** One hash with the fields of several, which lasts as long as the longest. Null if there are none. */
    public static @Nullable StoredValue joined(List<StoredValue> hashes) {
        if (hashes.size() < 2) {
            return hashes.isEmpty() ? null : hashes.get(0);
        }
        List<byte[]> printed = hashes.stream().map(StoredValue::bytes).toList();
        ByteBuffer out = ByteBuffer.allocate(
                1 + Long.BYTES + printed.stream().mapToInt(each -> each.length).sum());
        out.put((byte) (HASH | EXPIRES))
                .putLong(hashes.stream().mapToLong(StoredValue::expiresAt).max().orElseThrow());
        for (int i = 0; i < hashes.size(); i++) {
            out.put(printed.get(i), hashes.get(i).content, printed.get(i).length - hashes.get(i).content);
        }
        return new StoredValue(Arrays.copyOf(out.array(), out.position()));
    }

    public static boolean isDeleted(byte firstByte) {
        return (firstByte & TYPE) == DELETED;
    }

    public static boolean isTypedRow(byte firstByte) {
        return (firstByte & TYPE) > PAGE;
    }

    public static boolean isPage(byte firstByte) {
        return (firstByte & TYPE) == PAGE;
    }

    /** Puts a value that has no flags into a buffer, with an expiry. That takes eight more bytes. */
    public static void putExpiring(byte[] value, int start, int length, long expiresAt, ByteBuffer out) {
        out.put((byte) (value[start] | EXPIRES)).putLong(expiresAt).put(value, start + 1, length - 1);
    }

    /** The most bytes that a hash's name or value of this length can take. */
    public static int mostBytes(int length) {
        return LONGEST_VARINT + length;
    }

    /** Writes a hash's name or value, and returns where it ends. */
    public static int writePart(byte[] part, int partStart, int length, byte[] out, int start) {
        int at = RowPrinter.putLength(length, out, start);
        System.arraycopy(part, partStart, out, at, length);
        return at + length;
    }

    /** Points a cell at the name or value that starts somewhere in a hash's {@link #bytes}, and returns where it ends. */
    public static int readPart(byte[] hash, int start, Cell part) {
        int at = start;
        int length = 0;
        for (int shift = 0; at == start || hash[at - 1] < 0; shift += 7) {
            length |= (hash[at++] & 0x7F) << shift;
        }
        part.set(hash, at, length);
        return at + length;
    }

    /** Where its {@link #bytes} go on after its flags' fields. */
    public int contentStart() {
        return content;
    }

    static byte[] readPart(ByteBuffer in) {
        int length = 0;
        byte next;
        int shift = 0;
        do {
            next = in.get();
            length |= (next & 0x7F) << shift;
            shift += 7;
        } while (next < 0);
        byte[] part = new byte[length];
        in.get(part);
        return part;
    }

    /** The stored bytes, with a typed row printed. The caller must not change them. */
    public byte[] bytes() {
        if (!isTypedRow(bytes[0])) {
            return bytes;
        }
        byte[] printed = print(content);
        System.arraycopy(bytes, 0, printed, 0, content);
        printed[0] = (byte) ((bytes[0] & ~TYPE) | type());
        return printed;
    }

    /** The bytes as a file has them. The caller must not change them. */
    public byte[] unprinted() {
        return bytes;
    }

    /** Empty unless it is a typed row. */
    public Optional<RowSchema> schema() {
        return isTypedRow(bytes[0]) ? Optional.of(printer().schema()) : Optional.empty();
    }

    public byte type() {
        int type = bytes[0] & TYPE;
        return type == JSON_ROW ? STRING : type == HASH_ROW ? HASH : (byte) type;
    }

    /** As Redis's TYPE says it. */
    public String typeName() {
        return TYPE_NAMES.get(type());
    }

    /** Whether it is a list, a set or a sorted set. */
    public boolean isCollection() {
        return type() >= LIST && type() <= ZSET;
    }

    public boolean isPage() {
        return type() == PAGE;
    }

    public boolean isHash() {
        return type() == HASH;
    }

    public boolean isDeleted() {
        return type() == DELETED;
    }

    /** In milliseconds since 1970, or {@link #NEVER}. */
    public long expiresAt() {
        return has(EXPIRES) ? ByteBuffer.wrap(bytes).getLong(1) : NEVER;
    }

    /** Whether clients see the key: it is neither deleted nor expired. */
    public boolean isVisible() {
        return !isDeleted() && !isPage() && (!has(EXPIRES) || SystemClock.millis() < expiresAt());
    }

    /** The hour that the value's data is for. A value has one of its own only if that is not its run's oldest. */
    public int hour(int oldestOfRun) {
        return has(DATED) ? ByteBuffer.wrap(bytes).getInt(content - Integer.BYTES) : oldestOfRun;
    }

    /** The same value, for a run with another oldest hour. */
    public StoredValue dated(int hour, int oldestOfRun) {
        boolean own = hour != oldestOfRun;
        if (!own && !has(DATED)) {
            return this;
        }
        int head = content - (has(DATED) ? Integer.BYTES : 0);
        ByteBuffer out = ByteBuffer.allocate(head + (own ? Integer.BYTES : 0) + bytes.length - content)
                .put(bytes, 0, head)
                .put(0, (byte) (own ? bytes[0] | DATED : bytes[0] & ~DATED));
        if (own) {
            out.putInt(hour);
        }
        return new StoredValue(out.put(bytes, content, bytes.length - content).array(), schemas);
    }

    public byte[] string() {
        return isTypedRow(bytes[0]) ? print(0) : Arrays.copyOfRange(bytes, content, bytes.length);
    }

    /** A hash's names and values in turn, in the order of the job's rules. */
    public List<byte[]> parts() {
        List<byte[]> parts = new ArrayList<>();
        for (ByteBuffer in = ByteBuffer.wrap(bytes()).position(content); in.hasRemaining(); ) {
            parts.add(readPart(in));
        }
        return parts;
    }

    /** Looks a hash's values up by name, and gives null for one that it lacks. Of a typed row it prints no others. */
    public Function<byte[], byte @Nullable []> fields() {
        if (isTypedRow(bytes[0])) {
            return printer().fields(bytes, content);
        }
        List<byte[]> parts = parts();
        return name -> {
            for (int i = 0; i < parts.size(); i += 2) {
                if (Arrays.equals(parts.get(i), name)) {
                    return parts.get(i + 1);
                }
            }
            return null;
        };
    }

    /** A collection's. Those of a large one can be read only while what it came from is open. */
    public Members members() {
        return new Members(Head.of(bytes, content), pages, type() == ZSET, Pages.IN_ORDER);
    }

    /** Those on a page of a list or set. */
    public List<Member> membersOfPage() {
        return Page.of(this, false).members();
    }

    /** What the keys of its pages have after its own stored key. Empty if it has no pages. */
    public byte[] generation() {
        return isCollection() ? Head.of(bytes, content).generation() : new byte[0];
    }

    /** How many pages its members take in order. */
    public int pageCount() {
        return isCollection() ? Head.of(bytes, content).pages() : 0;
    }

    /** The same value, with a way to its pages. */
    public StoredValue with(Pages source) {
        return isCollection() ? new StoredValue(bytes, source, schemas) : this;
    }

    /** Passes on its pages, if it has any, as far as they hold the first so many members. */
    public void forEachPage(int members, Consumer<StoredValue> action) {
        if (isCollection()) {
            members().forEachPage(members, action);
        }
    }

    /** The same value, with up to so many members in memory. No more of them can be read. */
    public StoredValue detached(int members) {
        List<StoredValue> held = new ArrayList<>();
        forEachPage(members, held::add);
        return with(Pages.of(held));
    }

    /** Compares the bytes that a client sees, so the lengths inside a hash have no say. A delete is less than any value. */
    public int compareContent(StoredValue other) {
        if (type() != other.type()) {
            return Integer.compare(type(), other.type());
        }
        byte[] own = bytes();
        byte[] others = other.bytes();
        int plain = Arrays.compareUnsigned(own, content, own.length, others, other.content, others.length);
        return plain == 0 || !isHash()
                ? plain
                : Arrays.compare(
                        parts().toArray(byte[][]::new), other.parts().toArray(byte[][]::new), Arrays::compareUnsigned);
    }

    /** Whether {@link #compareContent} would give 0. Rows of one schema are not printed for this. */
    public boolean hasSameContent(StoredValue other) {
        boolean storedAlike = (bytes[0] & TYPE) == (other.bytes[0] & TYPE)
                && (!isTypedRow(bytes[0])
                        || RowPrinter.idAt(bytes, content) == RowPrinter.idAt(other.bytes, other.content));
        return storedAlike
                ? Arrays.equals(bytes, content, bytes.length, other.bytes, other.content, other.bytes.length)
                : compareContent(other) == 0;
    }

    /** The value as text for a message. Bytes that are not UTF-8 are replaced. */
    @Override
    public String toString() {
        if (isCollection()) {
            return "(" + typeName() + " of " + members().size() + ")";
        }
        if (!isHash()) {
            return isDeleted() ? "(deleted)" : new String(string(), UTF_8);
        }
        return Lists.partition(parts(), 2).stream()
                .map(field -> new String(field.get(0), UTF_8) + "=" + new String(field.get(1), UTF_8))
                .collect(joining(", "));
    }

    private RowPrinter printer() {
        return schemas.printerOf(RowPrinter.idAt(bytes, content));
    }

    /** A typed row's text, after so many bytes that are left for the caller. */
    private byte[] print(int start) {
        RowPrinter printer = printer();
        int room = Math.toIntExact(start + printer.mostBytes(bytes.length));
        byte[] out = room <= PRINTING.get().length ? PRINTING.get() : new byte[room];
        return Arrays.copyOf(out, printer.print(bytes, content, out, start));
    }

    private boolean has(int flag) {
        return (bytes[0] & flag) != 0;
    }
}
