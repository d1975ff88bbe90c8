package io.fastload.sst.internal.sink;

import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import java.util.Map;

/**
 * A sink as the site file has it, without its secrets.
 *
 * @param kind the setting that gave its address
 * @param rate keys a second; 0 for no limit
 */
public record SinkSettings(String name, String kind, String address, Map<String, String> options, long rate) {
    public SinkType type() {
        SinkType type = SinkType.all().get(kind);
        if (type == null) {
            throw new FastLoadException(ErrorCode.WRONG_SITE, "the plug-in for " + kind + " is not on the class path");
        }
        return type;
    }
}
