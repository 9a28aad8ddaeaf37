package org.varve.priors;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.math3.optim.InitialGuess;
import org.apache.commons.math3.optim.MaxEval;
import org.apache.commons.math3.optim.SimpleValueChecker;
import org.apache.commons.math3.optim.nonlinear.scalar.GoalType;
import org.apache.commons.math3.optim.nonlinear.scalar.ObjectiveFunction;
import org.apache.commons.math3.optim.nonlinear.scalar.noderiv.NelderMeadSimplex;
import org.apache.commons.math3.optim.nonlinear.scalar.noderiv.SimplexOptimizer;
import org.apache.commons.math3.special.Erf;
import org.varve.api.density.Quadrature;
import org.varve.statistics.Sample;
import org.varve.statistics.SkewT;

/**
 * The skew t of greatest likelihood for some draws. The mean log density is a trapezoid rule over their quantiles, at even
 * normal scores, so its cost does not grow with the draws.
 *
 * @param distance Kolmogorov's, from the draws, at those quantiles
 */
record SkewTFit(SkewT density, double distance) {
    private static final double[] SCORES =
            IntStream.rangeClosed(-25, 25).mapToDouble(i -> 0.15 * i).toArray();
    private static final double[] SHARES = Arrays.stream(SCORES)
            .map(score -> Erf.erfc(-score / Math.sqrt(2)) / 2)
            .toArray();

    /** The likelihood may rise for ever toward a half t, or toward a skew normal. */
    private static final double LARGEST_SHAPE = 50;

    private static final double FEWEST_DEGREES = 3;
    private static final double MOST_DEGREES = 200;
    private static final int MOST_STEPS = 400;

    /** The draws must vary. */
    static SkewTFit of(double[] draws) {
        Sample sample = new Sample(draws);
        double mean = sample.mean();
        double sd = sample.sd();
        double[] points = Arrays.stream(SHARES).map(sample::quantile).toArray();
        double[] weights =
                Arrays.stream(SCORES).map(score -> Math.exp(-score * score / 2)).toArray();
        double skewness = Arrays.stream(draws)
                .map(draw -> Math.pow((draw - mean) / sd, 3))
                .average()
                .orElseThrow();
        double[] best = new SimplexOptimizer(new SimpleValueChecker(0, 1e-5, MOST_STEPS))
                .optimize(
                        MaxEval.unlimited(),
                        new ObjectiveFunction(x -> {
                            SkewT density = at(x, mean, sd);
                            return IntStream.range(0, points.length)
                                    .mapToDouble(i -> weights[i] * Math.max(-1e9, density.logDensity(points[i])))
                                    .sum();
                        }),
                        GoalType.MAXIMIZE,
                        new InitialGuess(new double[] {0, 0, 0.3 * Math.tanh(2 * skewness), 0.3}),
                        new NelderMeadSimplex(new double[] {0.1, 0.1, 0.15, 0.3}))
                .getPoint();
        SkewT density = at(best, mean, sd);
        Quadrature integral = new Quadrature(density);
        return new SkewTFit(
                density,
                IntStream.range(0, points.length)
                        .mapToDouble(i -> Math.abs(integral.cdf(points[i]) - SHARES[i]))
                        .max()
                        .orElseThrow());
    }

    /** In the mean and the standard deviation, the likelihood has no ridge. Sines keep the shape and 1/df within their limits. */
    private static SkewT at(double[] x, double mean, double sd) {
        double shape = Math.sinh(Math.log(2 * LARGEST_SHAPE) * Math.sin(x[2]));
        double tails = 1 / MOST_DEGREES + (1 / FEWEST_DEGREES - 1 / MOST_DEGREES) * Math.pow(Math.sin(x[3]), 2);
        return SkewT.withMoments(mean + sd * x[0], sd * Math.exp(x[1]), shape, 1 / tails);
    }
}
