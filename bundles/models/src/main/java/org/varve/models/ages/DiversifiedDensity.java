package org.varve.models.ages;

import org.varve.api.model.AgeDensity;

/**
 * The n - 1 oldest splits of a complete tree of m species (Höhna et al. 2011). The other m - n lie below the youngest of
 * those, at x, which multiplies the density of a complete sample by C(m, n) F(x)^(m - n).
 *
 * @param nodes the internal nodes that own an age
 */
record DiversifiedDensity(BirthDeathPrior.Reconstructed complete, double species, int[] nodes) implements AgeDensity {
    @Override
    public double nodeTerm(double age) {
        return complete.nodeTerm(age);
    }

    @Override
    public double rootTerm(double age) {
        return complete.rootTerm(age);
    }

    @Override
    public boolean isCoupled() {
        return true;
    }

    @Override
    public double coupling(double[] ages) {
        double youngest = Double.POSITIVE_INFINITY;
        for (int node : nodes) {
            youngest = Math.min(youngest, ages[node]);
        }
        // A difference of two log gammas would lose its digits where m is huge.
        double logChoices = 0;
        for (int i = 0; i < complete.tips(); i++) {
            logChoices += Math.log((species - i) / (i + 1));
        }
        return logChoices + logUnsampled(youngest);
    }

    @Override
    public double couplingAfter(double[] ages, int node, double oldAge, double before) {
        double others = Double.POSITIVE_INFINITY;
        for (int other : nodes) {
            others = other == node ? others : Math.min(others, ages[other]);
        }
        return Math.min(oldAge, ages[node]) >= others
                ? before
                : before + logUnsampled(Math.min(others, ages[node])) - logUnsampled(Math.min(others, oldAge));
    }

    /** 1 - F(x) = (1 - ε) e^(-dx)/(1 - ε e^(-dx)). */
    private double logUnsampled(double youngest) {
        double decay = Math.exp(-complete.diversification() * youngest);
        return (species - complete.tips())
                * Math.log1p(-(1 - complete.turnover()) * decay / (1 - complete.turnover() * decay));
    }
}
