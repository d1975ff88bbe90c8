package io.fastload.sst.internal.sink;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.sst.layout.StoredValue;
import java.io.Closeable;
import java.io.IOException;

/** One table's place in a server. Every call ends within the limits of {@link Timeouts}. */
public interface Sink extends Closeable {
    /**
     * @param target what writers are to write to
     * @param empty whether that is new, and so has no keys to remove
     */
    record Opening(String target, boolean empty) {}

    /** Sends keys. Each changes in one step, and a call waits while the server is behind. */
    interface Writer extends Closeable {
        /** @param value a collection's members can be read only during the call */
        void put(byte[] key, StoredValue value) throws IOException;

        void remove(byte[] key) throws IOException;

        /** Returns once the server has taken or rejected every key. */
        void flush() throws IOException;
    }

    /** Is told of keys in the order in which the sink got them. */
    interface Listing {
        void found(byte[] key, boolean present) throws IOException;
    }

    /** A name for what holds the table now, which changes if that is replaced. Empty if it is missing, empty or laid out for other fields, so that every key must be sent. */
    @CanIgnoreReturnValue
    String holder() throws IOException;

    /** @param whole whether every key will be sent */
    Opening begin(boolean whole) throws IOException;

    /** Several processes may each have one. */
    Writer writer(String target, Rejections rejections) throws IOException;

    /** Lists the keys that are the table's to remove. It is called only if the opening is not empty. */
    void list(Listing keys) throws IOException;

    /** Every key has been taken. */
    default void finish(String target) throws IOException {}
}
