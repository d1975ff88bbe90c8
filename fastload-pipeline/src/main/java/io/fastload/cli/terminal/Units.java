package io.fastload.cli.terminal;

import com.google.common.base.Ascii;
import com.google.common.math.LongMath;
import io.fastload.sst.internal.SystemClock;
import io.fastload.sst.manifest.DataHour;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** Figures and times, written for people. */
public final class Units {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneId.systemDefault());
    private static final List<String> SIZES = List.of("kB", "MB", "GB", "TB", "PB", "EB");

    private Units() {}

    public static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    public static String count(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    public static String bytes(long bytes) {
        int power = bytes < 1000 ? 0 : LongMath.log10(bytes, RoundingMode.DOWN) / 3;
        return power == 0
                ? bytes + " B"
                : String.format(Locale.ROOT, "%.1f %s", bytes / Math.pow(1000, power), SIZES.get(power - 1));
    }

    /** To six digits. */
    public static String mean(double mean) {
        BigDecimal rounded = BigDecimal.valueOf(mean).round(new MathContext(6)).stripTrailingZeros();
        return rounded.scale() > 12 || rounded.scale() < -6 ? rounded.toString() : rounded.toPlainString();
    }

    /** In this machine's zone. */
    public static String time(Instant time) {
        return TIME.format(time);
    }

    public static String expiry(Instant time) {
        return (time.isAfter(SystemClock.now()) ? "expires " : "expired ") + time(time);
    }

    public static String dataTime(LocalDateTime time) {
        return DataHour.text(time);
    }

    public static String word(Enum<?> constant) {
        return Ascii.toLowerCase(constant.name());
    }
}
