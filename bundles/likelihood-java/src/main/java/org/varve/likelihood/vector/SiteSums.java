package org.varve.likelihood.vector;

import java.util.Arrays;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.SitePatterns;

/** Sums a block's likelihoods over categories, and their logs over patterns, in a fixed order. */
final class SiteSums {
    private static final int WIDTH = Lanes.WIDTH;

    /** Unscaled partials are at most 1, so whatever underflowed is negligible beside a likelihood above this. */
    private static final double SAFE = 1e-250;

    private static final double LOG_TWO = Math.log(2);

    private final SitePatterns patterns;
    private final int[] commonStates;
    private final int categories;
    private final double[] mantissas;
    private final int[] exponents;

    SiteSums(SitePatterns patterns, int[] commonStates, int categories, int blockSize) {
        this.patterns = patterns;
        this.categories = categories;
        this.commonStates = commonStates;
        mantissas = new double[blockSize];
        exponents = new int[blockSize];
    }

    /** The block's log likelihood; NaN if it is unscaled and needs scaling. */
    double logLikelihood(RepeatPlan.Block block, Pruning[] passes, boolean scaled, SiteProcess process) {
        int[] members = block.patterns();
        if (scaled) {
            sumScaled(passes, members.length);
        } else {
            sumPlain(passes, members.length);
        }
        double share = (1 - process.invariant()) / categories;
        double sum = 0;
        double product = 1;
        long twos = 0;
        for (int i = 0; i < members.length; i++) {
            double site = share * mantissas[i];
            double invariant = process.invariantProbability(commonStates[members[i]]);
            if (invariant > 0) {
                site = Math.scalb(site, exponents[i]) + invariant;
                exponents[i] = 0;
            }
            mantissas[i] = site;
            if (site < SAFE && !scaled) {
                return Double.NaN;
            }
            int weight = patterns.weight(members[i]);
            twos += (long) weight * exponents[i];
            if (weight > 1 || site < SAFE) {
                sum += weight * Math.log(site);
                continue;
            }
            // Most patterns occur once, and their product needs one logarithm in all.
            product *= site;
            int exponent = Math.getExponent(product);
            product *= Double.longBitsToDouble((long) (Double.MAX_EXPONENT - exponent) << 52);
            twos += exponent;
        }
        return sum + Math.log(product) + LOG_TWO * (double) twos;
    }

    private void sumPlain(Pruning[] passes, int count) {
        Arrays.fill(mantissas, 0, count, 0);
        Arrays.fill(exponents, 0, count, 0);
        for (int category = 0; category < categories; category++) {
            double[] likelihoods = passes[category / WIDTH].likelihoods;
            for (int i = 0, at = category % WIDTH; i < count; i++, at += WIDTH) {
                mantissas[i] += likelihoods[at];
            }
        }
    }

    private void sumScaled(Pruning[] passes, int count) {
        for (int i = 0; i < count; i++) {
            int largest = Integer.MIN_VALUE / 2;
            for (int category = 0; category < categories; category++) {
                Pruning pass = passes[category / WIDTH];
                int at = i * WIDTH + category % WIDTH;
                if (pass.likelihoods[at] > 0) {
                    largest = Math.max(largest, (int) pass.exponents[at] + Math.getExponent(pass.likelihoods[at]));
                }
            }
            exponents[i] = largest;
            mantissas[i] = 0;
            for (int category = 0; category < categories; category++) {
                Pruning pass = passes[category / WIDTH];
                int at = i * WIDTH + category % WIDTH;
                mantissas[i] += Math.scalb(pass.likelihoods[at], (int) pass.exponents[at] - largest);
            }
        }
    }

    /** Writes the derivative of the block's log likelihood by each product of the root's children, after summing. */
    void rootAdjoint(
            RepeatPlan.Block block,
            Pruning pass,
            int firstCategory,
            boolean scaled,
            SiteProcess process,
            double[] out) {
        int states = process.states();
        double share = (1 - process.invariant()) / categories;
        for (int i = 0; i < block.patterns().length; i++) {
            double site = patterns.weight(block.patterns()[i]) * share / mantissas[i];
            for (int lane = 0; lane < WIDTH; lane++) {
                int at = i * WIDTH + lane;
                double factor = site;
                if (firstCategory + lane >= categories || (scaled && pass.likelihoods[at] == 0)) {
                    factor = 0;
                } else if (scaled) {
                    factor = Math.scalb(site, (int) pass.exponents[at] - exponents[i]);
                }
                for (int state = 0; state < states; state++) {
                    out[(i * states + state) * WIDTH + lane] = factor * process.frequencies()[state];
                }
            }
        }
    }
}
