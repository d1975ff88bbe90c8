package io.fastload.sst.layout;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Members that lie together in a value. They are decoded when they are asked for. */
final class Page {
    private final byte[] bytes;
    private final int start;
    private final boolean scored;
    private final int first;
    private @Nullable List<Member> members;

    /** @param first the position in the collection of the member at {@code start} */
    Page(byte[] bytes, int start, boolean scored, int first) {
        this.bytes = bytes;
        this.start = start;
        this.scored = scored;
        this.first = first;
    }

    static Page of(StoredValue page, boolean scored) {
        return new Page(
                page.bytes(),
                page.contentStart() + Integer.BYTES,
                scored,
                ByteBuffer.wrap(page.bytes()).getInt(page.contentStart()));
    }

    int first() {
        return first;
    }

    /** The position after its last member. */
    int end() {
        return first + members().size();
    }

    Member firstMember() {
        return read(ByteBuffer.wrap(bytes).position(start));
    }

    List<Member> members() {
        if (members == null) {
            members = new ArrayList<>();
            for (ByteBuffer in = ByteBuffer.wrap(bytes).position(start); in.hasRemaining(); ) {
                members.add(read(in));
            }
        }
        return members;
    }

    private Member read(ByteBuffer in) {
        double score = scored ? in.getDouble() : 0;
        return new Member(StoredValue.readPart(in), score);
    }
}
