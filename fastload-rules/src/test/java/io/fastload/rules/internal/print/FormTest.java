package io.fastload.rules.internal.print;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormTest {
    private final SplittableRandom random = new SplittableRandom(15);

    @ParameterizedTest
    @CsvSource({
        "2e23,1.9999999999999998E23",
        "1e23,9.999999999999999E22",
        "8.41e21,8.409999999999999E21",
        "4.9e-324,4.9E-324",
        "2e-3,0.002",
        "1e7,1.0E7",
        "9999999.5,9999999.5",
        "-0.0,-0.0",
        "NaN,NaN",
        "-Infinity,-Infinity",
        "0.5,0.5",
        "1e-5,1.0E-5",
        "2.82879384806159e17,2.82879384806159008E17"
    })
    void doublesPrintAsOnJava17UnderAnyJvm(double value, String text) {
        assertThat(printed(Form.DOUBLE, Double.doubleToLongBits(value))).isEqualTo(text);
    }

    @Test
    void numbersOfEveryExponentPrintAsThisJava17Does() {
        assumeTrue(Runtime.version().feature() == 17);
        for (long exponent = 0; exponent < 2048; exponent++) {
            for (int round = 0; round < (Math.abs(exponent - 1023) < 100 ? 1000 : 12); round++) {
                long fraction = round < 2 ? -round : random.nextLong() << (round % 2 * random.nextInt(52));
                double value = Double.longBitsToDouble(exponent << 52 | fraction & 0x800F_FFFF_FFFF_FFFFL);
                requireAsJava(value);
                requireAsJava(
                        Double.isFinite(value)
                                ? new BigDecimal(value)
                                        .round(new MathContext(1 + round % 16))
                                        .doubleValue()
                                : 0);
            }
        }
    }

    @Test
    void integersAndDecimalsOfEveryLengthPrintAsBigDecimalDoes() {
        for (int round = 0; round < 100_000; round++) {
            long value = round < 19
                    ? Long.MIN_VALUE
                    : round < 400 ? Digits.powerOfTen(round / 22) - round % 2 : random.nextLong() >> random.nextInt(64);
            int scale = round % 19;
            assertThat(printed(Form.decimal(scale), value))
                    .isEqualTo(BigDecimal.valueOf(value, scale).toPlainString());
        }
    }

    private static void requireAsJava(double value) {
        float single = (float) value;
        assertThat(printed(Form.DOUBLE, Double.doubleToRawLongBits(value))).isEqualTo(Double.toString(value));
        assertThat(printed(Form.FLOAT, Float.floatToRawIntBits(single))).isEqualTo(Float.toString(single));
        assertThat(Double.valueOf(FloatText.widen(single))).isEqualTo(Double.valueOf(Float.toString(single)));
    }

    private static String printed(int form, long number) {
        byte[] out = new byte[Form.ROOM];
        return new String(out, 0, Form.print(form, number, 0, out, 0), US_ASCII);
    }
}
