package org.varve.text;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.varve.api.InputException;

/** Numbers as people write and read them, in every locale. */
public final class Numbers {
    /** A decimal number, without the suffixes and special words that Java would also take. */
    public static final Pattern DECIMAL =
            Pattern.compile("[-+]?(?:\\d++(?:\\.(?!\\.)\\d*+)?|\\.\\d++)(?:[eE][-+]?\\d++)?");

    private Numbers() {}

    public static boolean isNumber(String text) {
        return !Double.isNaN(read(text));
    }

    /** NaN for anything but {@link #DECIMAL}. A sample may hold tens of millions of numbers, so no pattern is matched. */
    private static double read(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if ((c < '0' || c > '9') && c != '.' && c != '-' && c != '+' && c != 'e' && c != 'E') {
                return Double.NaN;
            }
        }
        try {
            return NumberInput.parseDouble(text, true);
        } catch (NumberFormatException e) {
            return Double.NaN;
        }
    }

    /** The same for characters that are known to be digits, points, signs and exponents. */
    public static double read(char[] text, int from, int length) {
        try {
            return NumberInput.parseDouble(text, from, length, true);
        } catch (NumberFormatException e) {
            return Double.NaN;
        }
    }

    public static double parse(String text) {
        String word = text.strip();
        double value = read(word);
        if (!Double.isFinite(value)) {
            throw new InputException(
                    Spelling.quote(word) + " is not a number.", "Write digits with a decimal point, such as 12.5.");
        }
        return value;
    }

    public static double parsePositive(String text) {
        double value = parse(text);
        if (value <= 0) {
            throw new InputException(Spelling.quote(text) + " is not above 0.", "Give a positive number.");
        }
        return value;
    }

    /** Numbers separated by commas. */
    public static double[] parseList(String text) {
        return Arrays.stream(text.split(",", -1)).mapToDouble(Numbers::parse).toArray();
    }

    public static long parseWhole(String text, long min, long max) {
        try {
            long value = new BigDecimal(text.strip()).longValueExact();
            if (value >= min && value <= max) {
                return value;
            }
        } catch (NumberFormatException | ArithmeticException e) {
            throw notWhole(text, min, max);
        }
        throw notWhole(text, min, max);
    }

    private static InputException notWhole(String text, long min, long max) {
        return new InputException(
                Spelling.quote(text) + " is not a whole number from " + min + " to " + max + ".",
                "Give one in that range.");
    }

    /** The shortest text that reads back as the same number. */
    public static String exact(double value) {
        return Double.isFinite(value) ? plain(BigDecimal.valueOf(value)) : Double.toString(value);
    }

    /** In the form of {@link Double#toString}, which takes several times as long before Java 19. */
    public static String shortest(double value) {
        return NumberOutput.toString(value, true);
    }

    public static String shortest(float value) {
        return NumberOutput.toString(value, true);
    }

    public static String exact(double[] values) {
        return Arrays.stream(values).mapToObj(Numbers::exact).collect(Collectors.joining(", "));
    }

    /** The number to so many significant digits. */
    public static String rounded(double value, int digits) {
        if (!Double.isFinite(value)) {
            return Double.isNaN(value) ? "NA" : Double.toString(value);
        }
        return plain(BigDecimal.valueOf(value).round(new MathContext(digits)));
    }

    /**
     * An estimate, with no digit beyond the first one that its error touches.
     * An error that is 0 or unknown leaves {@code most} significant digits. Digits before the point always stay.
     */
    public static String within(double value, double error, int most) {
        if (!(error > 0 && Double.isFinite(error + value))) {
            return rounded(value, most);
        }
        int places = Math.max(0, -(int) Math.floor(Math.log10(error)));
        BigDecimal rounded = BigDecimal.valueOf(value).setScale(places, RoundingMode.HALF_EVEN);
        return rounded.precision() > most ? rounded(value, most) : rounded.toPlainString();
    }

    /** The number to so many decimal places. */
    public static String fixed(double value, int places) {
        return Double.isNaN(value) ? "NA" : String.format(Locale.ROOT, "%." + places + "f", value);
    }

    private static String plain(BigDecimal value) {
        BigDecimal stripped = value.stripTrailingZeros();
        int magnitude = stripped.precision() - stripped.scale();
        return Math.abs(magnitude) < 12 ? stripped.toPlainString() : stripped.toString();
    }
}
