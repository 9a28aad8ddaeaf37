package org.varve.report;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Set;
import org.varve.text.Numbers;

/** Estimates as text, with no digit beyond the first one that their Monte Carlo error touches. */
final class Digits {
    /** For a normal sample, the error of a 2.5% quantile over that of the mean: √(pq)/φ(z). */
    private static final double LIMIT_OVER_MEAN = 2.67;

    private static final Set<String> ESTIMATES =
            Set.of("probability", "posterior_probability", "two_ln_bf", "log_marginal_likelihood");

    private Digits() {}

    /** An error that is 0 or unknown leaves {@code most} significant digits. Digits before the point always stay. */
    static String within(double value, double error, int most) {
        if (!(error > 0 && Double.isFinite(error + value))) {
            return Numbers.rounded(value, most);
        }
        int places = Math.max(0, -(int) Math.floor(Math.log10(error)));
        BigDecimal rounded = BigDecimal.valueOf(value).setScale(places, RoundingMode.HALF_EVEN);
        return rounded.precision() > most ? Numbers.rounded(value, most) : rounded.toPlainString();
    }

    /** A cell, by the error that its row gives it, if any. */
    static String of(Sheet.Row row, String column) {
        String prefix = column.startsWith("posterior_") ? "posterior_" : "";
        double ofMean = row.number(prefix + "sd") / Math.sqrt(row.number(prefix + "ess"));
        double error = switch (column.substring(prefix.length())) {
            case "mean", "median" -> ofMean;
            case "hpd_low", "hpd_high" -> LIMIT_OVER_MEAN * ofMean;
            default -> ESTIMATES.contains(column) ? row.number("standard_error") : Double.NaN;
        };
        return switch (column) {
            case "ess" -> Long.toString((long) row.number(column));
            case "p_younger_than_minimum", "p_older_than_maximum" -> Numbers.fixed(row.number(column), 2);
            case "standard_error" -> row.shown(column, 2);
            default ->
                within(
                        row.number(column),
                        error,
                        !Double.isNaN(error) || column.contains("likelihood") || column.equals("aic") ? 7 : 4);
        };
    }
}
