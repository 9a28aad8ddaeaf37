package org.varve.inference.trees;

import org.apache.commons.math3.special.Gamma;
import org.varve.api.model.Branches;

/** Priors on the lengths of an unrooted tree. */
final class UnrootedPrior implements BranchPrior {
    private final Branches branches;
    private final Memo terms;
    private final double logConstant;

    UnrootedPrior(Branches branches, int tips) {
        this.branches = branches;
        terms = new Memo(
                2 * tips, branches instanceof Branches.Independent each ? each.density()::logDensity : Math::log);
        if (branches instanceof Branches.GammaDirichlet prior) {
            double inner = prior.concentration() * prior.ratio();
            logConstant = prior.shape() * Math.log(prior.rate())
                    - Gamma.logGamma(prior.shape())
                    + Gamma.logGamma(total(prior, tips))
                    - tips * Gamma.logGamma(prior.concentration())
                    - (tips - 3) * Gamma.logGamma(inner);
        } else {
            logConstant = 0;
        }
    }

    private static double total(Branches.GammaDirichlet prior, int tips) {
        return prior.concentration() * (tips + (tips - 3) * prior.ratio());
    }

    @Override
    public void addTo(TreeState state) {
        double[] lengths = state.lengths[0];
        double outer = 0;
        double inner = 0;
        double treeLength = 0;
        for (int node = 0; node < lengths.length; node++) {
            if (node == state.root || node == state.left[state.root]) {
                continue;
            }
            double term = lengths[node] > 0 ? terms.of(node, lengths[node]) : Double.NaN;
            treeLength += lengths[node];
            if (state.isTip(node) || node == state.right[state.root]) {
                outer += term;
            } else {
                inner += term;
            }
        }
        if (branches instanceof Branches.GammaDirichlet prior) {
            // T^(a - 1) e^(-bT) · Π (length/T)^(α - 1) · T^(1 - edges), in which the powers of T collect.
            state.logPrior += logConstant
                    + (prior.shape() - total(prior, state.tips)) * Math.log(treeLength)
                    - prior.rate() * treeLength
                    + (prior.concentration() - 1) * outer
                    + (prior.concentration() * prior.ratio() - 1) * inner;
        } else {
            state.logPrior += outer + inner;
        }
    }
}
