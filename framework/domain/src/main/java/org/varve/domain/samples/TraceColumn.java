package org.varve.domain.samples;

import com.carrotsearch.hppc.DoubleArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.varve.api.InputException;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** One column of a trace log as it is read: numbers, or categories, which it numbers from 0. */
final class TraceColumn {
    /** Text with more values than this, or with lists and trees in it, is no set of categories. */
    private static final int MOST_CATEGORIES = 250;

    private static final int FEW_CATEGORIES = 10;

    /** Numbers that only name a model or a state: Varve's, MrBayes's, bModelTest's, and RevBayes's ancestral states. */
    private static final Pattern CODES = Pattern.compile(
            ".*rate_classes.*|(?:gtrsubmodel|aamodel)(?:\\{.*\\})?|(?:substmodel|BMT_ModelIndicator)(?:\\..*)?|(?:start|end)_\\d+");

    /** A tree, a list, or BEAST's pair of a time and a size. */
    private static final Pattern COMPOUND = Pattern.compile("[({]|" + Numbers.DECIMAL + ":");

    private static final Pattern MISSING = Pattern.compile("(?i)(?:[-+]?nan?)?");
    private static final Pattern INFINITE = Pattern.compile("(?i)[-+]?(?:inf(?:inity)?|∞)");
    private static final Pattern DECIMAL_COMMA = Pattern.compile("[-+]?\\d+,\\d+(?:[eE][-+]?\\d+)?");

    final String name;

    private final DoubleArrayList values = new DoubleArrayList();
    private final Map<String, Integer> categories = new LinkedHashMap<>();
    private final boolean coded;
    private boolean categorical;
    private boolean numeric;
    private boolean freeText;

    TraceColumn(String name) {
        this.name = name;
        coded = CODES.matcher(name).matches();
        categorical = coded;
    }

    /** Returns bits that are equal for equal cells. */
    long add(String cell) {
        if (!categorical) {
            boolean number = Numbers.isNumber(cell);
            if (number
                    || INFINITE.matcher(cell).matches()
                    || MISSING.matcher(cell).matches()) {
                double value = number ? Double.parseDouble(cell) : special(cell);
                numeric |= !Double.isNaN(value);
                values.add(value);
                return Double.doubleToLongBits(value);
            }
            becomeCategorical(cell);
        }
        if (!coded && !categories.isEmpty() && cell.contains(".") && Numbers.isNumber(cell)) {
            throw notANumber(categories().get(0));
        }
        freeText |=
                categories.size() > MOST_CATEGORIES || COMPOUND.matcher(cell).lookingAt();
        values.add(freeText ? Double.NaN : code(cell));
        return cell.hashCode();
    }

    private static double special(String cell) {
        return MISSING.matcher(cell).matches()
                ? Double.NaN
                : cell.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }

    /** NA may be a category too, such as North America. */
    private void becomeCategorical(String cell) {
        if (numeric || DECIMAL_COMMA.matcher(cell).matches()) {
            throw notANumber(cell);
        }
        categorical = true;
        for (int row = 0; row < values.size(); row++) {
            values.set(row, code("NA"));
        }
    }

    private InputException notANumber(String cell) {
        return new InputException(
                Spelling.quote(cell) + " under " + Spelling.quote(name) + " is not a number.",
                DECIMAL_COMMA.matcher(cell).matches()
                        ? "Save the log with decimal points, not commas."
                        : "Remove its row, or restore it.");
    }

    private int code(String cell) {
        // MrBayes may write a model's number as 1.000000e+00.
        String category = Numbers.isNumber(cell) && cell.contains(".") ? Numbers.exact(Double.parseDouble(cell)) : cell;
        return categories.computeIfAbsent(category, key -> categories.size());
    }

    /** Categories recur. */
    boolean isFreeText() {
        return freeText || (!coded && categories.size() > Math.max(FEW_CATEGORIES, values.size() / 2));
    }

    /** Empty for numbers. */
    List<String> categories() {
        return List.copyOf(categories.keySet());
    }

    double[] values() {
        return values.toArray();
    }
}
