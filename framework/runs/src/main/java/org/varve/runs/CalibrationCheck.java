package org.varve.runs;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** A run may only go on with the densities that it began with, and an updated bundle can change one under the same name. */
final class CalibrationCheck {
    private static final List<String> FIGURES = List.of("mean", "median", "q2.5", "q97.5");

    /** Well above the error of a numerical quantile, so that a better integration is no change. */
    private static final double TOLERANCE = 1e-6;

    private CalibrationCheck() {}

    /** Compares two descriptions of a run, as run.json has them. */
    static void requireUnchanged(Map<String, Object> before, Map<String, Object> now) {
        if (before.get("settings") instanceof Map<?, ?> was && now.get("settings") instanceof Map<?, ?> is) {
            for (String key : List.of("sites", "calibrations")) {
                if (count(was.get(key)) != count(is.get(key))) {
                    throw new InputException(
                            "This Varve finds " + count(is.get(key)) + " " + key
                                    + " in the run's files, but the run had " + count(was.get(key)) + ".",
                            "That is another posterior. Start a new run, or go on with the version that began this one.");
                }
            }
        }
        List<Map<?, ?>> earlier = calibrations(before);
        List<Map<?, ?>> later = calibrations(now);
        for (int i = 0; i < Math.min(earlier.size(), later.size()); i++) {
            for (String figure : FIGURES) {
                double was = number(earlier.get(i).get(figure));
                double is = number(later.get(i).get(figure));
                if (Math.abs(was - is) > TOLERANCE * Math.abs(was)) {
                    throw new InputException(
                            "The installed bundles give another density for "
                                    + Spelling.quote(String.valueOf(later.get(i).get("clade")))
                                    + " than the run had: the " + figure + " of "
                                    + later.get(i).get("density") + " is now " + Numbers.rounded(is, 7) + ", not "
                                    + Numbers.rounded(was, 7) + ".",
                            "That is another posterior. Restore the bundles that run.json lists, or start a new run.");
                }
            }
        }
    }

    private static long count(@Nullable Object value) {
        return value instanceof List<?> list ? list.size() : (long) number(value);
    }

    private static double number(@Nullable Object value) {
        return value instanceof Number number && Double.isFinite(number.doubleValue()) ? number.doubleValue() : 0;
    }

    private static List<Map<?, ?>> calibrations(Map<String, Object> description) {
        Stream<?> analyses = description.get("analyses") instanceof List<?> several
                ? several.stream()
                : Stream.ofNullable(description.get("settings"));
        return analyses.flatMap(settings -> ((Map<?, ?>) settings).get("calibrations") instanceof List<?> rows
                        ? rows.stream()
                        : Stream.empty())
                .<Map<?, ?>>map(row -> (Map<?, ?>) row)
                .toList();
    }
}
