package org.varve.api.likelihood;

import java.util.Arrays;
import org.varve.phylo.SitePatterns;

/** Each pattern's likelihood, and each component's share of it. */
public final class PatternLikelihoods {
    private final SitePatterns patterns;
    private final double[][] terms;
    private final double[] logs;

    /**
     * @param conditional by component and then by pattern, the log likelihood if the site follows that component; the
     *     arrays are taken over
     */
    public PatternLikelihoods(SitePatterns patterns, SiteProcess process, double[][] conditional) {
        this.patterns = patterns;
        terms = conditional;
        for (int component = 0; component < terms.length; component++) {
            double logWeight = Math.log1p(-process.invariant())
                    + Math.log(process.components().get(component).weight());
            double[] own = terms[component];
            Arrays.setAll(own, pattern -> own[pattern] + logWeight);
        }
        logs = new double[patterns.count()];
        Arrays.setAll(
                logs,
                pattern -> logSum(
                        pattern,
                        process.invariant() > 0
                                ? Math.log(process.invariantProbability(patterns.commonStates(pattern)))
                                : Double.NEGATIVE_INFINITY));
    }

    private double logSum(int pattern, double invariant) {
        if (terms.length == 1 && invariant == Double.NEGATIVE_INFINITY) {
            return terms[0][pattern];
        }
        double largest = invariant;
        for (double[] own : terms) {
            largest = Math.max(largest, own[pattern]);
        }
        if (largest == Double.NEGATIVE_INFINITY) {
            return largest;
        }
        double sum = Math.exp(invariant - largest);
        for (double[] own : terms) {
            sum += Math.exp(own[pattern] - largest);
        }
        return largest + Math.log(sum);
    }

    /** The log likelihood of one site with this pattern. */
    public double log(int pattern) {
        return logs[pattern];
    }

    /** The probability that such a site follows a component. What the components leave of 1 is that of its being invariant. */
    public double posterior(int component, int pattern) {
        return Math.exp(terms[component][pattern] - logs[pattern]);
    }

    /** The log likelihood of all sites. */
    public double total() {
        double sum = 0;
        for (int pattern = 0; pattern < logs.length; pattern++) {
            sum += patterns.weight(pattern) * logs[pattern];
        }
        return sum;
    }
}
