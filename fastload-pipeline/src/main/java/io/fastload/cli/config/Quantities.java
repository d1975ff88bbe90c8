package io.fastload.cli.config;

import static com.google.common.base.Preconditions.checkArgument;

import io.fastload.rules.Spelling;
import io.fastload.rules.type.Column;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads times and sizes as people type them. What is not one gets an {@link IllegalArgumentException}. */
public final class Quantities {
    private static final String NUMBER = "(\\d{1,19}(?:\\.\\d{1,9})?)";
    private static final Pattern TIME = Pattern.compile("\\G" + NUMBER + "\\h*([a-z]+)\\h*");
    private static final Pattern SIZE = Pattern.compile(NUMBER + "\\h*(?:([kmgtp])(i?)b?|b|bytes?)?");
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private Quantities() {}

    /** Such as 90m or 1h30m. It needs its unit, unless it is 0. */
    public static Duration time(String text) {
        String spelled = text.equals("0") ? "0s" : Column.fold(text);
        String problem = Spelling.quote(text) + " is not a time with its unit, such as 30s, 90m, 36h, 7d or 1h30m";
        Matcher parts = TIME.matcher(spelled);
        BigDecimal seconds = BigDecimal.ZERO;
        int end = 0;
        while (parts.find()) {
            long unit = switch (parts.group(2)) {
                case "s", "sec", "secs", "second", "seconds" -> 1;
                case "m", "min", "mins", "minute", "minutes" -> 60;
                case "h", "hr", "hrs", "hour", "hours" -> 3600;
                case "d", "day", "days" -> 24 * 3600;
                case "w", "week", "weeks" -> 7 * 24 * 3600;
                default -> throw new IllegalArgumentException(problem);
            };
            seconds = seconds.add(new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(unit)));
            end = parts.end();
        }
        checkArgument(end > 0 && end == spelled.length(), "%s", problem);
        checkArgument(
                seconds.compareTo(BigDecimal.valueOf(LONGEST.toSeconds())) <= 0,
                "%s is over the limit of 100 years",
                text);
        return Duration.ofMillis(seconds.movePointRight(3).longValue());
    }

    /** A MB is 1000 kB, and a MiB 1024 KiB. A bare number is bytes. */
    public static long bytes(String text) {
        Matcher size = SIZE.matcher(Column.fold(text).replaceAll("(?<=\\d)[,_](?=\\d{3}(?!\\d))", ""));
        checkArgument(size.matches(), "%s is not a size, such as 500MB, 20GB or 1.5TiB", Spelling.quote(text));
        BigDecimal unit = size.group(2) == null
                ? BigDecimal.ONE
                : BigDecimal.valueOf(size.group(3).isEmpty() ? 1000 : 1024).pow(1 + "kmgtp".indexOf(size.group(2)));
        return new BigDecimal(size.group(1))
                .multiply(unit)
                .min(BigDecimal.valueOf(Long.MAX_VALUE / 2))
                .longValue();
    }

    /** A size, with or without "/s" after it. */
    public static long bytesPerSecond(String text) {
        return bytes(text.replaceFirst("(?i)/s(ec)?$", ""));
    }
}
