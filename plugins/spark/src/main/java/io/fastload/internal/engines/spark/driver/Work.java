package io.fastload.internal.engines.spark.driver;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a driver is to do. It gets this on its standard input, so that no secret is in a file or a setting.
 *
 * @param inputs one for each task of the first stage
 * @param firstRanges the first range of each reducer but the first; null for a job with no shuffle
 * @param results the local file in which the driver leaves what each task of the last stage returned
 */
public record Work(
        Shared shared, List<byte[]> inputs, @Nullable List<Integer> firstRanges, List<String> jars, String results)
        implements Serializable {
    /**
     * What each task is told.
     *
     * @param settings Hadoop's
     * @param secrets Hadoop's tokens and keys
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    public record Shared(String user, byte[] settings, byte[] secrets, byte[] job) implements Serializable {
        /** As bytes, since the Kryo of Spark 3 cannot make a record. */
        byte[] pack() throws IOException {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                out.writeObject(this);
            }
            return bytes.toByteArray();
        }

        static Shared unpack(byte[] bytes) throws IOException, ClassNotFoundException {
            return (Shared) new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();
        }
    }
}
