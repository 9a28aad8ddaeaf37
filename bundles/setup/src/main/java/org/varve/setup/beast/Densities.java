package org.varve.setup.beast;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.varve.host.Limits;
import org.varve.setup.draft.Distribution;
import org.varve.setup.draft.Findings;
import org.varve.setup.draft.Quantity;
import org.varve.text.Spelling;

/**
 * Reads the densities of both BEASTs.
 *
 * @param beforeOnePointTen whether the file is for a BEAST 1 that took a lognormal's stdev to be that of the log
 */
record Densities(Parameters parameters, Findings findings, boolean beforeOnePointTen) {
    static final String HIERARCHICAL = "a density whose own parameters are estimated";

    private static final double INFINITY = Double.POSITIVE_INFINITY;
    private static final Distribution ONE_ON_X = Distribution.foreign("1/x, which is improper");

    /** The numbers of one density, which must all be fixed. */
    private final class Numeric {
        private final Element density;
        private boolean estimated;

        Numeric(Element density) {
            this.density = density;
        }

        Optional<List<Double>> all(String role) {
            Optional<Quantity> quantity = parameters.input(density, role);
            estimated |= quantity.filter(Quantity::isEstimated).isPresent();
            return quantity.map(Quantity::values);
        }

        Optional<Double> find(String role) {
            return all(role).map(values -> values.get(0));
        }

        double get(String role, double fallback) {
            return find(role).orElse(fallback);
        }

        /** The first of some alternatives that is given. */
        double any(String... roles) {
            return Stream.of(roles)
                    .flatMap(role -> find(role).stream())
                    .findFirst()
                    .orElseThrow(() -> density.missing(roles[0]));
        }

        /** BEAST 1 takes an SD or a precision. */
        double sd(String role) {
            return find("precision").map(tau -> 1 / Math.sqrt(tau)).orElseGet(() -> any(role));
        }

        Distribution finish(Distribution read) {
            Distribution shifted = read.shifted(get("offset", 0));
            Distribution result = estimated ? Distribution.foreign(HIERARCHICAL) : shifted;
            if (result.family() == Distribution.Family.FOREIGN) {
                density.settle();
            }
            return result;
        }
    }

    private static Distribution unknown(Element density) {
        return Distribution.foreign(Spelling.quote(density.kind) + ", which Varve lacks");
    }

    Distribution ofBeast2(Element density) {
        return ofBeast2(density, 0);
    }

    private Distribution ofBeast2(Element density, int depth) {
        Numeric numbers = new Numeric(density);
        Function<String, Distribution> inner = role ->
                depth > Limits.EXPRESSION_DEPTH ? unknown(density) : ofBeast2(density.required(role), depth + 1);
        return numbers.finish(
                switch (density.kind) {
                    case "Uniform" -> Distribution.uniform(numbers.get("lower", 0), numbers.get("upper", 1));
                    case "Normal" ->
                        Distribution.normal(
                                numbers.get("mean", 0),
                                numbers.find("sigma").orElseGet(() -> 1 / Math.sqrt(numbers.get("tau", 1))));
                    case "LogNormal", "LogNormalDistributionModel" ->
                        density.flag("meanInRealSpace", false)
                                ? Distribution.lognormalWithMean(numbers.any("M"), numbers.get("S", 1))
                                : Distribution.lognormal(numbers.get("M", 0), numbers.get("S", 1));
                    case "Exponential" -> Distribution.exponential(numbers.get("mean", 1));
                    case "Gamma" -> gamma(density, numbers);
                    case "GammaMean" ->
                        Distribution.gamma(numbers.any("alpha"), numbers.any("alpha") / numbers.any("mean"));
                    case "ChiSquare" -> Distribution.gamma(numbers.get("df", 1) / 2, 0.5);
                    case "Beta" -> Distribution.beta(numbers.get("alpha", 1), numbers.get("beta", 1));
                    case "Dirichlet" -> {
                        density.dismiss("sum");
                        yield Distribution.dirichlet(numbers.all("alpha").orElseThrow(() -> density.missing("alpha")));
                    }
                    case "IID" -> inner.apply("distr");
                    case "OffsetReal" -> inner.apply("distribution");
                    case "TruncatedReal" ->
                        inner.apply("distribution")
                                .within(numbers.get("lower", -INFINITY), numbers.get("upper", INFINITY));
                    case "OneOnX" -> ONE_ON_X;
                    case "FossilCalibration", "DuoFossilCalibration" -> cladeAge(density, numbers);
                    default -> unknown(density);
                });
    }

    /** BEAST 2.8 has a second class of this name, with a scale theta or a rate lambda, and other defaults. */
    private static Distribution gamma(Element density, Numeric numbers) {
        Optional<Double> rate =
                numbers.find("lambda").or(() -> numbers.find("theta").map(scale -> 1 / scale));
        if (rate.isPresent() || density.peek("spec").matches("(?:.*\\.)?spec\\..*")) {
            return Distribution.gamma(numbers.get("alpha", 1), rate.orElse(1.0));
        }
        double shape = numbers.get("alpha", 2);
        Optional<Double> beta = numbers.find("beta");
        String mode = density.setting("mode").orElse("ShapeScale");
        Optional<Double> scale = switch (mode) {
            case "ShapeScale" -> beta;
            case "ShapeRate" -> beta.map(value -> 1 / value);
            case "ShapeMean" -> beta.map(mean -> mean / shape);
            case "OneParameter" -> Optional.of(1 / shape);
            default ->
                throw density.location.error(
                        "Gamma has no mode " + Spelling.quote(mode) + ".",
                        "Write ShapeScale, ShapeRate, ShapeMean or OneParameter.");
        };
        return Distribution.gamma(shape, 1 / scale.orElse(2.0));
    }

    private Distribution cladeAge(Element calibration, Numeric numbers) {
        calibration.dismissIf("cladeAgeMethod", "standard");
        UnaryOperator<String> range = name -> {
            double least = numbers.get("min" + name, 0);
            return Distribution.number(least) + ".." + Distribution.number(numbers.get("max" + name, least));
        };
        if (!range.apply("SamplingGap").equals("0..0")) {
            findings.change("CladeAge's sampling gap in {} is taken to be 0.", calibration.name());
        }
        UnaryOperator<String> density = fossil -> "cladeage(fossil=" + range.apply(fossil + "OccuranceAge")
                + ", diversification=" + range.apply("DivRate") + ", turnover=" + range.apply("TurnoverRate")
                + ", sampling=" + range.apply("SamplingRate") + ")";
        return Distribution.written(
                calibration.is("Duo.*")
                        ? Stream.of("Younger", "Older")
                                .map(fossil -> Distribution.number(numbers.get("weight" + fossil + "Occurance", 1))
                                        + ": " + density.apply(fossil))
                                .collect(Collectors.joining(", ", "mixture(", ")"))
                        : density.apply(""));
    }

    /** A prior such as {@code gammaPrior}, or the model of one, such as {@code gammaDistributionModel}. */
    Distribution ofBeast1(Element density) {
        Numeric numbers = new Numeric(density);
        return numbers.finish(
                switch (density.kind.toLowerCase(Locale.ROOT).replaceFirst("(?:prior|distributionmodel)$", "")) {
                    case "uniform" -> Distribution.uniform(numbers.any("lower"), numbers.any("upper"));
                    case "normal" -> Distribution.normal(numbers.any("mean"), numbers.sd("stdev"));
                    case "lognormal" -> lognormal(density, numbers);
                    case "exponential" -> Distribution.exponential(numbers.any("mean", "scale"));
                    case "gamma" ->
                        numbers.find("rate")
                                .or(() -> numbers.find("scale").map(scale -> 1 / scale))
                                .map(rate -> Distribution.gamma(numbers.any("shape"), rate))
                                .orElseGet(() -> unknown(density));
                    case "beta" ->
                        Distribution.beta(numbers.any("alpha", "shape"), numbers.any("beta", "shapeB"))
                                .scaled(numbers.get("scale", 1));
                    case "dirichlet" -> {
                        density.dismiss("sumsTo");
                        yield Distribution.dirichlet(numbers.all("alpha")
                                .or(() -> numbers.all("counts"))
                                .orElseThrow(() -> density.missing("alpha")));
                    }
                    case "oneonx", "jeffreys" -> ONE_ON_X;
                    case "ctmcscale" ->
                        Distribution.foreign("the CTMC reference prior, which depends on the tree's length");
                    default -> unknown(density);
                });
    }

    private Distribution lognormal(Element density, Numeric numbers) {
        Optional<Double> mu = numbers.find("mu");
        if (mu.isPresent()) {
            return Distribution.lognormal(mu.get(), numbers.sd("sigma"));
        }
        double mean = numbers.any("mean");
        double sd = numbers.sd("stdev");
        if (!hasRealMean(density)) {
            return Distribution.lognormal(mean, sd);
        }
        if (beforeOnePointTen) {
            return Distribution.lognormalWithMean(mean, sd);
        }
        Distribution byMoments = Distribution.lognormalWithMoments(mean, sd);
        // Since 1.10, such a prior reads its stdev in both ways: on the natural scale for mu, and then as sigma.
        return density.is(".*Prior") && density.attributes.containsKey("meanInRealSpace")
                ? Distribution.lognormal(byMoments.values().get(0), sd)
                : byMoments;
    }

    /** Whether a BEAST 1 lognormal's {@code mean} is that of the variable, and not of its log. */
    boolean hasRealMean(Element density) {
        boolean real = density.flag("meanInRealSpace", !beforeOnePointTen);
        if (real) {
            findings.note("BEAST 1.10 changed the meaning of a lognormal's stdev. It is read as in "
                    + (beforeOnePointTen ? "1.8, which the file is for." : "1.10 and later."));
        }
        return real;
    }
}
