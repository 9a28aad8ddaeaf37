package org.varve.statistics;

import java.util.Arrays;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.apache.commons.math3.analysis.interpolation.DividedDifferenceInterpolator;
import org.apache.commons.math3.analysis.solvers.BrentSolver;
import org.apache.commons.math3.special.Erf;
import org.apache.commons.math3.special.Gamma;

/**
 * The distribution of x = ln g, where g is gamma with the mean 1 and the shape a. All is done in logs, since at a shape
 * of 0.001 half of all g are below the smallest double.
 */
public final class LogGamma {
    /** From this shape on, Stirling's series to a⁻⁹ is exact to rounding. */
    private static final double LARGE_SHAPE = 12;

    /** Below this ln(a g), the incomplete gamma function is its series' first term. */
    private static final double FIRST_TERM = -37;

    /** Within this of 0, the series of e^x to x⁸ is exact to rounding. */
    private static final double SERIES = 0.03;

    private static final double SQRT_2 = Math.sqrt(2);

    /** Below the large shape, ln Γ(1 + a) is a polynomial on each of so many pieces of a unit. Every move of an age needs several. */
    private static final int PIECES = 8;

    private static final int TERMS = 9;
    private static final double[][] POLYNOMIALS = IntStream.range(0, PIECES * (int) LARGE_SHAPE)
            .mapToObj(LogGamma::polynomial)
            .toArray(double[][]::new);

    private LogGamma() {}

    /** Through Chebyshev's points, in the distance from the piece's middle, which leaves an error of 1e-14. */
    private static double[] polynomial(int piece) {
        double[] places = IntStream.range(0, TERMS)
                .mapToDouble(k -> -Math.cos(Math.PI * (k + 0.5) / TERMS) / 2)
                .toArray();
        double[] values = Arrays.stream(places)
                .map(place -> Gamma.logGamma(1 + (piece + 0.5 + place) / PIECES))
                .toArray();
        return new DividedDifferenceInterpolator().interpolate(places, values).getCoefficients();
    }

    /** a ln a - ln Γ(a) + a x - a e^x, in a form whose terms do not cancel at a large shape. */
    public static double logDensity(double shape, double x) {
        return logDensityAtMode(shape) - shape * excess(x);
    }

    /** e^x - 1 - x. Java 17 leaves compiled code for each expm1, which costs more than all else in a move of an age. */
    private static double excess(double x) {
        return Math.abs(x) > SERIES
                ? Math.exp(x) - 1 - x
                : x
                        * x
                        * (1.0 / 2
                                + x
                                        * (1.0 / 6
                                                + x
                                                        * (1.0 / 24
                                                                + x
                                                                        * (1.0 / 120
                                                                                + x
                                                                                        * (1.0 / 720
                                                                                                + x
                                                                                                        * (1.0 / 5040
                                                                                                                + x
                                                                                                                        / 40320))))));
    }

    /** ln Γ(a), for a above 0. */
    public static double logGamma(double shape) {
        return shape * (Math.log(shape) - 1) - logDensityAtMode(shape);
    }

    private static double logDensityAtMode(double shape) {
        if (shape > 0 && shape < LARGE_SHAPE) {
            int piece = (int) (PIECES * shape);
            double place = PIECES * shape - piece - 0.5;
            double logFactorial = 0;
            for (int k = TERMS - 1; k >= 0; k--) {
                logFactorial = logFactorial * place + POLYNOMIALS[piece][k];
            }
            return (shape + 1) * Math.log(shape) - shape - logFactorial;
        }
        double s = 1 / (shape * shape);
        return Math.log(shape / (2 * Math.PI)) / 2
                - (1.0 / 12 - s * (1.0 / 360 - s * (1.0 / 1260 - s * (1.0 / 1680 - s / 1188)))) / shape;
    }

    /** Marsaglia and Tsang's (2000) rejection, and below the shape 1 their product with a power of a uniform. */
    public static double draw(double shape, RandomGenerator random) {
        double d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
        while (true) {
            double normal = random.nextGaussian();
            double logCube = 3 * Math.log(1 + normal / Math.sqrt(9 * d));
            if (-random.nextExponential() < normal * normal / 2 - d * excess(logCube)) {
                return Math.log(d / shape) + logCube - (shape < 1 ? random.nextExponential() / shape : 0);
            }
        }
    }

    /** Within an eighth of the standard deviation, whose square is the trigamma function. */
    public static double roughSpread(double shape) {
        return Math.sqrt(shape + 1) / shape;
    }

    /** The standard normal score that has the same tail probability as x. */
    public static double score(double shape, double x) {
        return SQRT_2 * Erf.erfInv(2 * cdf(shape, x) - 1);
    }

    /** The inverse of {@link #score}. */
    public static double atScore(double shape, double score) {
        double probability = Erf.erfc(-score / SQRT_2) / 2;
        double low = -roughSpread(shape);
        while (cdf(shape, low) > probability) {
            low *= 2;
        }
        double high = Math.log1p(roughSpread(shape));
        while (cdf(shape, high) < probability) {
            high += Math.min(high, 1);
        }
        return new BrentSolver(1e-14, 1e-14, 0).solve(10_000, x -> cdf(shape, x) - probability, low, high);
    }

    private static double cdf(double shape, double x) {
        double logPoint = Math.log(shape) + x;
        return logPoint < FIRST_TERM
                ? Math.exp(shape * logPoint - Gamma.logGamma(shape + 1))
                : Gamma.regularizedGammaP(shape, Math.exp(logPoint));
    }
}
