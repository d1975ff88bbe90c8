package io.fastload.rules.internal.print;

import java.time.LocalDate;

/** Dates and timestamps that are within the calendar. */
public final class TimeText {
    public static final int SECONDS_PER_DAY = 86_400;

    private TimeText() {}

    public static int date(long epochDay, byte[] out, int at) {
        LocalDate date = LocalDate.ofEpochDay(epochDay);
        out[at] = '-';
        int start = date.getYear() < 0 ? at + 1 : at;
        int year = Math.abs(date.getYear());
        int end = year < 10_000 ? Digits.padded(year, 4, out, start) : Digits.integer(year, out, start);
        return pair('-', date.getDayOfMonth(), out, pair('-', date.getMonthValue(), out, end));
    }

    public static int timestamp(long epochSecond, int nanos, byte[] out, int at) {
        int second = Math.floorMod(epochSecond, SECONDS_PER_DAY);
        int end = pair(' ', second / 3600, out, date(Math.floorDiv(epochSecond, SECONDS_PER_DAY), out, at));
        end = pair(':', second % 60, out, pair(':', second / 60 % 60, out, end));
        return nanos == 0 ? end : Digits.shortFraction(nanos, 9, out, end);
    }

    private static int pair(char before, int number, byte[] out, int at) {
        out[at] = (byte) before;
        out[at + 1] = (byte) ('0' + number / 10);
        out[at + 2] = (byte) ('0' + number % 10);
        return at + 3;
    }
}
