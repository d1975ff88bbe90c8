package io.fastload.tools.benchmark.data;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.UnaryOperator;

/** A digest of keys and values that does not depend on their order. Threads may add to it together. */
public final class Content {
    private static final JsonFactory JSON = new JsonFactory();

    private final LongAdder keys = new LongAdder();
    private final LongAdder sum = new LongAdder();

    private final UnaryOperator<byte[]> meaning;

    /** Of values that must be the same byte for byte. */
    public Content() {
        this(UnaryOperator.identity());
    }

    private Content(UnaryOperator<byte[]> meaning) {
        this.meaning = meaning;
    }

    /** Of JSON values whose numbers may be spelled in any way, and count with a float's precision unless they are whole. */
    public static Content ofJson() {
        return new Content(Content::respelled);
    }

    /** An empty one that takes values as this does. */
    public Content alike() {
        return new Content(meaning);
    }

    public void add(byte[] key, byte[] value) {
        keys.increment();
        sum.add(Hashing.farmHashFingerprint64().hashBytes(key).asLong()
                * (Hashing.farmHashFingerprint64()
                                .hashBytes(meaning.apply(value))
                                .asLong()
                        | 1));
    }

    public void require(Content expected, String contender) {
        checkState(
                keys.sum() == expected.keys.sum() && sum.sum() == expected.sum.sum(),
                "%s wrote wrong data: %s keys for %s",
                contender,
                keys,
                expected.keys);
    }

    private static byte[] respelled(byte[] json) {
        Hasher tokens = Hashing.murmur3_128().newHasher();
        try (JsonParser parser = JSON.createParser(json).enable(JsonParser.Feature.USE_FAST_DOUBLE_PARSER)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isNumeric()) {
                    double number = parser.getDoubleValue();
                    tokens.putDouble(number == Math.rint(number) ? number : (float) number);
                } else {
                    tokens.putInt(parser.getText().hashCode());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return tokens.hash().asBytes();
    }
}
