package io.fastload.sst;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import com.google.common.primitives.Bytes;
import io.fastload.sst.internal.Checksum;
import io.fastload.sst.internal.NewestFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Records to JSON and back, with names in snake case. */
public final class Json {
    /** The format of every stored file that needs no later one. docs/formats.md describes them. */
    public static final int FORMAT = 2;

    /** A document that starts so, with a known format and the right checksum, is read in one pass. */
    private static final String START = "{\"format\":";

    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .addModule(new JavaTimeModule())
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .visibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS, SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private Json() {}

    public static byte[] write(Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static JsonNode tree(Object value) {
        return MAPPER.valueToTree(value);
    }

    public static <T> T read(byte[] json, Class<T> type) throws IOException {
        return MAPPER.readValue(json, type);
    }

    /** The document that a stored file holds: the format's number, the value's fields, and a checksum of those. */
    public static byte[] writeStored(Object value) {
        return writeStored(value, FORMAT);
    }

    /** @param format the lowest that a reader must know in order to act on this value rightly */
    public static byte[] writeStored(Object value, int format) {
        return Checksum.addTo(document(value, format));
    }

    /** A stored document with no checksum, for a file that no version depends on, and that people may edit. */
    public static byte[] writeEditable(Object value) {
        return document(value, FORMAT);
    }

    private static byte[] document(Object value, int format) {
        byte[] fields = write(value);
        checkArgument(fields[0] == '{', "a stored document is an object");
        byte[] start = (START + format + (fields.length > 2 ? "," : "")).getBytes(UTF_8);
        return Bytes.concat(start, Arrays.copyOfRange(fields, 1, fields.length));
    }

    /** @param name the file's name, for messages */
    public static <T> T readStored(byte[] json, Class<T> type, String name) {
        NewestFormat newest = type.getAnnotation(NewestFormat.class);
        return readStored(json, type, name, newest == null ? FORMAT : newest.value());
    }

    /** @param newest the highest format of this kind of file */
    public static <T> T readStored(byte[] json, Class<T> type, String name, int newest) {
        try {
            if (Checksum.isIn(json)
                    && !Checksum.isWrongIn(json)
                    && IntStream.rangeClosed(FORMAT, newest).anyMatch(known -> startsWith(json, START + known + ","))) {
                return MAPPER.readValue(json, type);
            }
            JsonNode document = MAPPER.readTree(json);
            if (!document.has("format")) {
                throw new IOException(document.isMissingNode() ? "it is empty" : "it has no format");
            }
            int format = document.get("format").asInt();
            boolean changed = Checksum.isWrongIn(json);
            if (format > newest) {
                throw new FastLoadException(
                        Fault.OTHER,
                        name + " has format " + format + ", and this FastLoad reads up to " + newest
                                + ". Upgrade FastLoad"
                                + (changed ? ", unless the file is corrupt: its checksum is wrong" : ""));
            }
            if (changed) {
                throw new IOException("its checksum is wrong");
            }
            return MAPPER.treeToValue(document, type);
        } catch (JsonProcessingException e) {
            throw new FastLoadException(Fault.DATA, name + " is corrupt: " + reasonOf(e), e);
        } catch (IOException | IllegalArgumentException e) {
            throw FastLoadException.wrap(Fault.DATA, name + " is corrupt", e);
        }
    }

    private static String reasonOf(JsonProcessingException failure) {
        return failure instanceof JsonParseException
                ? "it is cut off, or is not JSON"
                : FastLoadException.describe(failure);
    }

    private static boolean startsWith(byte[] json, String start) {
        return Arrays.mismatch(json, start.getBytes(UTF_8)) == start.length();
    }
}
