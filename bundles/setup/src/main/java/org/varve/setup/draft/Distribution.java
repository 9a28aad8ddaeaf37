package org.varve.setup.draft;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.text.Numbers;

/**
 * A prior, cut to the range from {@code lower} to {@code upper}.
 *
 * @param values in the order of Varve's family
 * @param words the expression of a {@code WRITTEN} one, or what a {@code FOREIGN} one is
 */
public record Distribution(
        Family family, List<Double> values, double offset, double lower, double upper, String words) {
    private static final double INFINITY = Double.POSITIVE_INFINITY;

    /** BEAUti writes 1E100 for no upper bound, and 1E-99 for 0. */
    private static final double HUGE = 1e30;

    /** The log of a factor that no likelihood can make up for. */
    private static final String NEVER = "-1e9";

    /** The kinds of prior. */
    public enum Family {
        FLAT,
        NORMAL,
        LOGNORMAL,
        EXPONENTIAL,
        GAMMA,
        BETA,
        DIRICHLET,
        WRITTEN,
        FOREIGN
    }

    private static Distribution of(Family family, Double... values) {
        return new Distribution(family, List.of(values), 0, -INFINITY, INFINITY, "");
    }

    /** Either bound may be infinite. */
    public static Distribution uniform(double lower, double upper) {
        return of(Family.FLAT).within(lower, upper);
    }

    public static Distribution normal(double mean, double sd) {
        return of(Family.NORMAL, mean, sd);
    }

    public static Distribution lognormal(double meanLog, double sdLog) {
        return of(Family.LOGNORMAL, meanLog, sdLog);
    }

    public static Distribution lognormalWithMean(double mean, double sdLog) {
        return lognormal(Math.log(mean) - sdLog * sdLog / 2, sdLog);
    }

    public static Distribution lognormalWithMoments(double mean, double sd) {
        return lognormalWithMean(mean, sdLog(mean, sd));
    }

    /** The SD of the log of a lognormal variable with this mean and SD. */
    public static double sdLog(double mean, double sd) {
        return Math.sqrt(Math.log1p(sd * sd / (mean * mean)));
    }

    public static Distribution exponential(double mean) {
        return of(Family.EXPONENTIAL, mean);
    }

    public static Distribution gamma(double shape, double rate) {
        return of(Family.GAMMA, shape, rate);
    }

    public static Distribution gammaWithMoments(double mean, double sd) {
        return gamma(mean * mean / (sd * sd), mean / (sd * sd));
    }

    public static Distribution beta(double alpha, double beta) {
        return of(Family.BETA, alpha, beta).within(0, 1);
    }

    public static Distribution dirichlet(List<Double> concentrations) {
        return of(Family.DIRICHLET, concentrations.toArray(Double[]::new));
    }

    /** A density in Varve's own words. */
    public static Distribution written(String expression) {
        return new Distribution(Family.WRITTEN, List.of(), 0, -INFINITY, INFINITY, expression);
    }

    /** One that Varve cannot express. The description follows "is". */
    public static Distribution foreign(String description) {
        return new Distribution(Family.FOREIGN, List.of(), 0, -INFINITY, INFINITY, description);
    }

    public Distribution within(double from, double to) {
        return new Distribution(
                family,
                values,
                offset,
                Math.max(lower, from > 0 && from < 1 / HUGE ? 0 : from),
                Math.min(upper, to > HUGE ? INFINITY : to),
                words);
    }

    public Distribution shifted(double by) {
        if (by == 0) {
            return this;
        }
        return switch (family) {
            case BETA, DIRICHLET, WRITTEN -> foreign("shifted, which Varve's density of that kind cannot be");
            case NORMAL -> normal(values.get(0) + by, values.get(1)).within(lower + by, upper + by);
            default -> new Distribution(family, values, offset + by, lower + by, upper + by, words);
        };
    }

    /** The distribution of minus this variable. */
    public Distribution negated() {
        return switch (family) {
            case FLAT -> uniform(-upper, -lower);
            case NORMAL -> normal(-values.get(0), values.get(1)).within(-upper, -lower);
            case FOREIGN -> this;
            default -> foreign("on a date that runs forward, and Varve has no mirror image of it");
        };
    }

    /** The distribution of this variable times a positive factor. */
    public Distribution scaled(double factor) {
        if (Math.abs(factor - 1) < 1e-12) {
            return this;
        }
        Distribution base = switch (family) {
            case NORMAL -> normal(values.get(0) * factor, values.get(1) * factor);
            case LOGNORMAL -> lognormal(values.get(0) + Math.log(factor), values.get(1));
            case EXPONENTIAL -> exponential(values.get(0) * factor);
            case GAMMA -> gamma(values.get(0), values.get(1) / factor);
            case FLAT, FOREIGN -> this;
            default -> foreign("rescaled, which Varve's density of that kind cannot be");
        };
        return new Distribution(base.family, base.values, offset * factor, lower * factor, upper * factor, base.words);
    }

    /** Whether it is of a family, on all the positive numbers. */
    public boolean isPlain(Family wanted) {
        return family == wanted && offset == 0 && lower <= 0 && upper == INFINITY;
    }

    boolean isUnboundedAndFlat() {
        return family == Family.FLAT && upper == INFINITY;
    }

    /** What keeps Varve from using it for a number between 0 and {@code most}, in words that follow "is". */
    Optional<String> obstacle(double most) {
        if (family == Family.FOREIGN || family == Family.DIRICHLET) {
            return Optional.of(family == Family.FOREIGN ? words : "a Dirichlet density");
        }
        return within(0, most).isUnboundedAndFlat()
                ? Optional.of("flat without an upper bound, and so improper")
                : Optional.empty();
    }

    /** The concentrations, if it is a Dirichlet density, or flat, on so many shares of a whole. */
    Optional<List<Double>> concentrations(int size) {
        if (lower > 0 || upper < 1) {
            return Optional.empty();
        }
        return family == Family.FLAT
                ? Optional.of(Collections.nCopies(size, 1.0))
                : Optional.of(values).filter(all -> family == Family.DIRICHLET && all.size() == size);
    }

    /** Varve's expression, for a number between 0 and {@code most}. There must be no {@link #obstacle}. */
    String expression(double most) {
        double from = Math.max(0, lower);
        // An exponential density forgets where it began.
        double start = family == Family.EXPONENTIAL && from > 0 ? Math.max(offset, from) : offset;
        String head = start == 0 ? "" : "offset=" + number(start) + ", ";
        String base = switch (family) {
            case FLAT -> "uniform(min=" + number(from) + ", max=" + number(Math.min(upper, most)) + ")";
            case NORMAL -> call("normal(", "mean", "sd");
            case LOGNORMAL -> call("lognormal(" + head, "meanlog", "sdlog");
            case EXPONENTIAL -> call("exponential(" + head, "mean");
            case GAMMA -> call("gamma(" + head, "shape", "rate");
            case BETA -> call("beta(", "alpha", "beta");
            default -> words;
        };
        if (family == Family.FLAT) {
            return base;
        }
        // A bound is a step in the factor of a reweighted density.
        String below = from > Math.max(0, start)
                ? ", " + number(from * (1 - 1e-9)) + ", " + NEVER + ", " + number(from) + ", 0"
                : "";
        String above = upper < (family == Family.BETA ? 1 : most)
                ? ", " + number(upper) + ", 0, " + number(upper * (1 + 1e-9)) + ", " + NEVER
                : "";
        return below.isEmpty() && above.isEmpty() ? base : "reweighted(1: " + base + below + above + ")";
    }

    private String call(String head, String... names) {
        return IntStream.range(0, names.length)
                .mapToObj(k -> names[k] + "=" + number(values.get(k)))
                .collect(Collectors.joining(", ", head, ")"));
    }

    /** A figure for an analysis file, without the noise of arithmetic. */
    public static String number(double value) {
        return Numbers.rounded(value, 12);
    }

    static String numbers(List<Double> values) {
        return values.stream().map(Distribution::number).collect(Collectors.joining(","));
    }
}
