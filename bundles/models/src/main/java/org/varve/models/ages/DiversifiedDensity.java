package org.varve.models.ages;

import org.varve.api.model.AgeDensity;

/**
 * The n - 1 oldest splits of a complete tree of m species (Höhna et al. 2011). The other m - n lie below the youngest of
 * those, at x, which multiplies the density of a complete sample by C(m, n) F(x)^(m - n).
 */
final class DiversifiedDensity implements AgeDensity {
    private final BirthDeathPrior.Reconstructed complete;
    private final double species;
    private final SortedAges splits;
    private final double logChoices;

    /** The nodes are the internal ones that own an age. */
    DiversifiedDensity(BirthDeathPrior.Reconstructed complete, double species, int[] nodes) {
        this.complete = complete;
        this.species = species;
        splits = new SortedAges(nodes);
        // A difference of two log gammas would lose its digits where m is huge.
        double sum = 0;
        for (int i = 0; i < complete.tips(); i++) {
            sum += Math.log((species - i) / (i + 1));
        }
        logChoices = sum;
    }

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
        splits.refile(ages);
        return logChoices + logUnsampled(splits.sorted[0]);
    }

    @Override
    public double coupling(double[] ages, int[] changed, int count) {
        for (int i = 0; i < count; i++) {
            splits.move(changed[i], ages[changed[i]]);
        }
        return logChoices + logUnsampled(splits.sorted[0]);
    }

    /** 1 - F(x) = (1 - ε) e^(-dx)/(1 - ε e^(-dx)). */
    private double logUnsampled(double youngest) {
        double decay = Math.exp(-complete.diversification() * youngest);
        return (species - complete.tips())
                * Math.log1p(-(1 - complete.turnover()) * decay / (1 - complete.turnover() * decay));
    }
}
