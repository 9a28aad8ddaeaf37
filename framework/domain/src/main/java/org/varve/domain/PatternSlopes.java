package org.varve.domain;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.PatternLikelihoods;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/**
 * How each pattern's log likelihood changes with a small step of the model. Two evaluations serve every step that changes
 * only weights and rates, since each component's likelihood depends on its own rate alone.
 */
public final class PatternSlopes {
    private final SitePatterns patterns;
    private final Topology topology;
    private final double[] lengths;
    private final SiteProcess process;
    private final LikelihoodKernel kernel;
    private final double step;

    /** By component and pattern: the posterior, and its product with the slope of the log likelihood by the log rate. */
    private final double[][] posteriors;

    private final double[][] byRate;
    private final PatternLikelihoods here;

    public PatternSlopes(
            SitePatterns patterns,
            Topology topology,
            double[] lengths,
            SiteProcess process,
            LikelihoodKernel kernel,
            double step) {
        this.patterns = patterns;
        this.topology = topology;
        this.lengths = lengths;
        this.process = process;
        this.kernel = kernel;
        this.step = step;
        here = kernel.byPattern(topology, lengths, process);
        PatternLikelihoods faster = kernel.byPattern(topology, longer(step), process);
        posteriors = new double[process.components().size()][patterns.count()];
        byRate = new double[posteriors.length][patterns.count()];
        // Under +ASC the divisor is a sum over the components too, and its terms are taken off.
        double divisor = here.divisor();
        double growth = faster.divisor() / divisor;
        for (int pattern = 0; pattern < patterns.count(); pattern++) {
            double rise = growth * Math.exp(faster.log(pattern) - here.log(pattern));
            for (int k = 0; k < posteriors.length; k++) {
                posteriors[k][pattern] = here.posterior(k, pattern) - here.ofDivisor(k) / divisor;
                byRate[k][pattern] =
                        (rise * faster.posterior(k, pattern) - faster.ofDivisor(k) / divisor - posteriors[k][pattern])
                                / step;
            }
        }
    }

    private double[] longer(double logFactor) {
        return Arrays.stream(lengths)
                .map(length -> length * Math.exp(logFactor))
                .toArray();
    }

    public double logLikelihood() {
        return here.total();
    }

    /** The slopes toward a process that is one step away, with the log of a factor on all lengths. */
    public double[] toward(SiteProcess other, double logFactor) {
        double[] slopes = new double[patterns.count()];
        if (!IntStream.range(0, posteriors.length)
                .allMatch(k -> Arrays.equals(
                                other.components().get(k).system().eigenvectors(),
                                process.components().get(k).system().eigenvectors())
                        && Arrays.equals(
                                other.components().get(k).system().eigenvalues(),
                                process.components().get(k).system().eigenvalues()))) {
            PatternLikelihoods there = kernel.byPattern(topology, longer(logFactor), other);
            Arrays.setAll(slopes, pattern -> (there.log(pattern) - here.log(pattern)) / step);
            return slopes;
        }
        for (int k = 0; k < posteriors.length; k++) {
            SiteProcess.Component before = process.components().get(k);
            SiteProcess.Component after = other.components().get(k);
            double weight =
                    Math.log(after.weight() * (1 - other.invariant()) / (before.weight() * (1 - process.invariant())));
            double rate =
                    before.rate() > 0 && after.rate() > 0 ? Math.log(after.rate() / before.rate()) + logFactor : 0;
            for (int pattern = 0; pattern < slopes.length; pattern++) {
                slopes[pattern] += (weight * posteriors[k][pattern] + rate * byRate[k][pattern]) / step;
            }
        }
        for (int pattern = 0; pattern < slopes.length && process.invariant() > 0; pattern++) {
            int states = patterns.commonStates(pattern);
            if (states != 0) {
                slopes[pattern] += (other.invariantProbability(states) - process.invariantProbability(states))
                        / Math.exp(here.log(pattern))
                        / step;
            }
        }
        return slopes;
    }
}
