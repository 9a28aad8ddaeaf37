package org.varve.api.likelihood;

import java.util.Arrays;
import org.varve.phylo.SitePatterns;

/** Each pattern's likelihood, and each component's share of it. */
public final class PatternLikelihoods {
    private final SitePatterns patterns;
    private final double[][] conditional;
    private final double[] logWeights;
    private final double[] logs;

    /** Empty unless the likelihoods are those of sites that must vary. Then each component's probability of such a site, with its weight. */
    private final double[] varying;

    /**
     * @param conditional by component and then by pattern, the log likelihood if the site follows that component; the
     *     arrays are taken over
     */
    public PatternLikelihoods(SitePatterns patterns, SiteProcess process, double[][] conditional) {
        this.patterns = patterns;
        this.conditional = conditional;
        varying = new double[0];
        logWeights = process.components().stream()
                .mapToDouble(component -> Math.log1p(-process.invariant()) + Math.log(component.weight()))
                .toArray();
        logs = new double[patterns.count()];
        Arrays.setAll(
                logs,
                pattern -> logSum(
                        pattern,
                        process.invariant() > 0
                                ? Math.log(process.invariantProbability(patterns.commonStates(pattern)))
                                : Double.NEGATIVE_INFINITY));
    }

    private PatternLikelihoods(PatternLikelihoods other, double[] varying, double logDivisor) {
        this.varying = varying;
        patterns = other.patterns;
        conditional = other.conditional;
        logWeights =
                Arrays.stream(other.logWeights).map(log -> log - logDivisor).toArray();
        logs = Arrays.stream(other.logs).map(log -> log - logDivisor).toArray();
    }

    /** Each likelihood over the probability of varying, which has this log, and these parts by component. */
    PatternLikelihoods over(double[] parts, double logVarying) {
        return new PatternLikelihoods(this, parts, logVarying);
    }

    /** The probability of varying by which each likelihood is divided, or 1. */
    public double divisor() {
        return varying.length == 0 ? 1 : Arrays.stream(varying).sum();
    }

    /** A component's part of that, or 0 if there is no such correction. */
    public double ofDivisor(int component) {
        return varying.length == 0 ? 0 : varying[component];
    }

    /** Those of a process that differs only in its components' weights. It has no correction for constant sites. */
    public PatternLikelihoods reweighted(SiteProcess process) {
        return new PatternLikelihoods(patterns, process, conditional);
    }

    private double term(int component, int pattern) {
        return conditional[component][pattern] + logWeights[component];
    }

    private double logSum(int pattern, double invariant) {
        if (conditional.length == 1 && invariant == Double.NEGATIVE_INFINITY) {
            return term(0, pattern);
        }
        double largest = invariant;
        for (int k = 0; k < conditional.length; k++) {
            largest = Math.max(largest, term(k, pattern));
        }
        if (largest == Double.NEGATIVE_INFINITY) {
            return largest;
        }
        double sum = Math.exp(invariant - largest);
        for (int k = 0; k < conditional.length; k++) {
            double term = term(k, pattern);
            sum += term == Double.NEGATIVE_INFINITY ? 0 : Math.exp(term - largest);
        }
        return largest + Math.log(sum);
    }

    /** The log likelihood of one site with this pattern. */
    public double log(int pattern) {
        return logs[pattern];
    }

    /** The probability that such a site follows a component. What the components leave of 1 is that of its being invariant. */
    public double posterior(int component, int pattern) {
        return Math.exp(term(component, pattern) - logs[pattern]);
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
