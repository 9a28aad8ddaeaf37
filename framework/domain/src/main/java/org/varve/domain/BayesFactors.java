package org.varve.domain;

import java.util.List;
import org.varve.text.Numbers;
import org.varve.text.TextTable;

/** Bayes factors as rows and in words. */
public final class BayesFactors {
    private BayesFactors() {}

    /** 2 ln BF in favour of the first, with its standard error and in words. */
    public record Comparison(String first, String second, double twoLnBf, double standardError, String reading) {}

    /** From ln BF in favour of the first, and its standard error. Both are doubled, as Kass and Raftery have it. */
    public static Comparison comparison(String first, String second, double logFactor, double error) {
        return new Comparison(first, second, 2 * logFactor, 2 * error, reading(2 * logFactor, first, second));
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

    public static String table(List<Comparison> comparisons) {
        TextTable table = new TextTable("first", "second", "2 ln BF", "error", "evidence");
        comparisons.forEach(row -> table.add(
                row.first,
                row.second,
                Numbers.fixed(row.twoLnBf, 2),
                Numbers.fixed(row.standardError, 2),
                row.reading));
        return table.aligned();
    }
}
