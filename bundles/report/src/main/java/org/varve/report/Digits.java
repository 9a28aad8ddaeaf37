package org.varve.report;

import java.util.Set;
import org.varve.statistics.Sample;
import org.varve.text.Numbers;

/** Estimates as text, with no digit beyond the first one that their Monte Carlo error touches. */
final class Digits {
    /** A row without an ESS of its own is from a run that reached about the default one. */
    private static final double USUAL_ESS = 200;

    /** The width of a normal sample's 95% interval, in its SD. */
    private static final double WIDTH_IN_SD = 3.92;

    private static final Set<String> ESTIMATES =
            Set.of("probability", "posterior_probability", "two_ln_bf", "log_marginal_likelihood");

    private Digits() {}

    /** A cell, by the error that its row gives it, if any. */
    static String of(Sheet.Row row, String column) {
        String prefix = column.startsWith("posterior_") ? "posterior_" : "";
        double sd = Double.isNaN(row.number(prefix + "sd"))
                ? (row.number(prefix + "hpd_high") - row.number(prefix + "hpd_low")) / WIDTH_IN_SD
                : row.number(prefix + "sd");
        double ofMean =
                sd / Math.sqrt(Double.isNaN(row.number(prefix + "ess")) ? USUAL_ESS : row.number(prefix + "ess"));
        double error = switch (column.substring(prefix.length())) {
            case "mean", "median", "shift" -> ofMean;
            case "hpd_low", "hpd_high" -> Sample.LIMIT_OVER_MEAN * ofMean;
            default -> ESTIMATES.contains(column) ? row.number("standard_error") : Double.NaN;
        };
        return switch (column) {
            case "ess" -> Long.toString((long) row.number(column));
            case "p_younger_than_minimum", "p_older_than_maximum", "ancestor", "distance", "akaike_weight" ->
                Numbers.fixed(row.number(column), 2);
            case "z", "shift_in_sd", "aic", "delta_aic", "log_likelihood" -> Numbers.fixed(row.number(column), 1);
            case "rhat" -> Numbers.fixed(row.number(column), 3);
            case "prior_mean", "effective_mean", "s", "ss_minima" -> Numbers.rounded(row.number(column), 3);
            case "standard_error" -> row.shown(column, 2);
            default -> Double.isNaN(error) ? withoutError(row, column) : Numbers.within(row.number(column), error, 7);
        };
    }

    private static String withoutError(Sheet.Row row, String column) {
        if (column.equals("probability")) {
            return Numbers.fixed(row.number(column), 2);
        }
        return row.text(column).matches("-?\\d+")
                ? row.text(column)
                : row.shown(column, column.contains("likelihood") ? 7 : 4);
    }
}
