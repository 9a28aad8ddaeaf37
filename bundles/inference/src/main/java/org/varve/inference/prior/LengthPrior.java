package org.varve.inference.prior;

import java.util.stream.IntStream;
import org.apache.commons.math3.special.Gamma;
import org.varve.api.model.Branches;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.IndexSet;
import org.varve.inference.state.Journal;

/** The prior on an unrooted tree's lengths: one term for each branch, and one for their sum. Every topology has the same weight. */
final class LengthPrior {
    private final ChainState state;
    private final Branches branches;
    private final double logConstant;
    private final double[] terms;
    private final double[] lengths;
    private final double[] logLengths;
    private final double[] treeLength = new double[1];

    LengthPrior(ChainState state) {
        this.state = state;
        branches = state.model.branches();
        terms = new double[state.ages.length];
        lengths = new double[terms.length];
        logLengths = new double[terms.length];
        int tips = state.tree.tips;
        logConstant = branches instanceof Branches.GammaDirichlet prior
                ? prior.shape() * Math.log(prior.rate())
                        - Gamma.logGamma(prior.shape())
                        + Gamma.logGamma(concentration(prior))
                        - tips * Gamma.logGamma(prior.concentration())
                        - (tips - 3) * Gamma.logGamma(prior.concentration() * prior.ratio())
                : 0;
    }

    private double concentration(Branches.GammaDirichlet prior) {
        return prior.concentration() * (state.tree.tips + (state.tree.tips - 3) * prior.ratio());
    }

    void refresh() {
        IntStream.range(0, terms.length).forEach(this::renew);
        treeLength[0] = LogPrior.sum(lengths);
        state.journal.commit();
    }

    double update() {
        IndexSet changed = state.changes.lengths;
        double rise = -sumTerm();
        for (int i = 0; i < changed.size(); i++) {
            rise += renew(changed.get(i));
        }
        return rise + sumTerm();
    }

    /** Returns the rise in the branch's term and its Jacobian. */
    private double renew(int branch) {
        boolean counts = state.hasLength(branch);
        double logLength = counts ? state.logLengths[0][branch] : 0;
        double length = counts ? Math.exp(logLength) : 0;
        double term = 0;
        if (counts && branches instanceof Branches.Independent each) {
            term = each.density().logDensity(length);
        } else if (counts && branches instanceof Branches.GammaDirichlet prior) {
            boolean outer = state.tree.isTip(branch) || state.tree.parent[branch] == state.tree.root();
            term = (prior.concentration() * (outer ? 1 : prior.ratio()) - 1) * logLength;
        }
        Journal journal = state.journal;
        journal.set(treeLength, 0, treeLength[0] + journal.replace(lengths, branch, length));
        return journal.replace(terms, branch, term) + journal.replace(logLengths, branch, logLength);
    }

    /** In T^(a - 1) e^(-bT) · Π (length/T)^(α - 1) · T^(1 - edges), the powers of T collect. */
    private double sumTerm() {
        return branches instanceof Branches.GammaDirichlet prior
                ? (prior.shape() - concentration(prior)) * Math.log(treeLength[0]) - prior.rate() * treeLength[0]
                : 0;
    }

    double total() {
        return logConstant + sumTerm() + LogPrior.sum(terms);
    }

    double logJacobian() {
        return LogPrior.sum(logLengths);
    }
}
