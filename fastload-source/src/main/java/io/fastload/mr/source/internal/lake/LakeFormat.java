package io.fastload.mr.source.internal.lake;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.ServiceLoader;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** A format of tables whose own records say which files hold their rows. */
public enum LakeFormat {
    ICEBERG,
    DELTA;

    /** What a plug-in brings for a format. */
    public interface Reader {
        LakeFormat format();

        /**
         * @param location the table's folder, or a file of its records
         * @param snapshot null for the current one
         * @throws DetourException if the table has a feature that is not known
         */
        LakeTable open(String location, @Nullable String snapshot, Configuration configuration) throws IOException;

        /** @param properties may hold secrets */
        default LakeCatalog catalogAt(URI url, Map<String, String> properties) {
            throw new UnsupportedOperationException(format() + " has no catalog of its own");
        }
    }

    public Reader reader() {
        return ServiceLoader.load(Reader.class, LakeFormat.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .filter(reader -> reader.format() == this)
                .findFirst()
                .orElseThrow();
    }

    /** The setting under {@code source} that names such a table. */
    public String selector() {
        return Ascii.toLowerCase(name());
    }
}
