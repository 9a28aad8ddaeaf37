package org.varve.domain;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.varve.text.Json;
import org.varve.text.Numbers;
import org.varve.text.TextTable;

/** Bayes factors as rows and in words. */
public final class BayesFactors {
    private BayesFactors() {}

    /** From ln BF in favour of the first, and its standard error. Both are doubled, as Kass and Raftery have it. */
    public static Map<String, Object> comparison(String first, String second, double logFactor, double error) {
        return Json.object(
                "first",
                first,
                "second",
                second,
                "two_ln_bf",
                2 * logFactor,
                "standard_error",
                2 * error,
                "reading",
                reading(2 * logFactor, first, second));
    }

    /** Kass and Raftery's (1995) scale. */
    public static String reading(double twoLogFactor, String first, String second) {
        double size = Math.abs(twoLogFactor);
        if (Double.isNaN(size) || size < 2) {
            return size < 2 ? "not worth more than a bare mention" : "not estimated";
        }
        return (size > 10 ? "very strong" : size > 6 ? "strong" : "positive") + " for "
                + (twoLogFactor > 0 ? first : second);
    }

    public static String table(List<Map<String, Object>> comparisons) {
        TextTable table = new TextTable("first", "second", "2 ln BF", "error", "evidence");
        comparisons.forEach(row -> table.add(
                String.valueOf(row.get("first")),
                String.valueOf(row.get("second")),
                Numbers.fixed((Double) requireNonNull(row.get("two_ln_bf")), 2),
                Numbers.fixed((Double) requireNonNull(row.get("standard_error")), 2),
                String.valueOf(row.get("reading"))));
        return table.aligned();
    }
}
