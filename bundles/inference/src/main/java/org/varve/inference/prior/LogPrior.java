package org.varve.inference.prior;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.Model;
import org.varve.api.sampling.Target;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Changes;
import org.varve.inference.state.IndexSet;
import org.varve.inference.state.Journal;
import org.varve.phylo.ConstraintMatcher;

/**
 * The prior as cached terms, of which a move renews only those that it changed. {@link #refresh} is the twin of
 * {@link #update} from scratch. The chain's density is that of the ages, the log lengths and the coordinates.
 */
public final class LogPrior {
    /** The power of the rates' density, which is below 1 where a reference takes its place. */
    public double ratePower = 1;

    private final ChainState state;
    private final Journal journal;
    private final @Nullable AgePrior ages;
    private final @Nullable LengthPrior lengths;
    private final double[][] rateTerms;
    private final double[] parameterTerms;
    private final double[] jacobianTerms;
    private final ConstraintMatcher constraint;
    private final List<Target.Bias> biases;
    private final List<ConstraintMatcher> biased;
    private final double[] logBias = new double[1];

    /** The prior of the state's whole tree, if it has one. That also judges the biases. */
    private final @Nullable LogPrior whole;

    /** A whole tree's moves cost a few steps each, so it is reordered only if something reads its order. */
    private final boolean keepsOrder;

    public LogPrior(ChainState state, List<Target.Bias> biases) {
        this(state, biases, true);
    }

    private LogPrior(ChainState state, List<Target.Bias> all, boolean isCore) {
        this.state = state;
        whole = state.whole == null ? null : new LogPrior(state.whole.state, all, false);
        biases = whole == null ? all : List.of();
        keepsOrder = isCore
                || state.placement.needsOrder
                || !biases.isEmpty()
                || !state.model.trees().constraint().conjuncts().isEmpty();
        journal = state.journal;
        Model model = state.model;
        ages = model.isDated() ? new AgePrior(state) : null;
        lengths = model.isDated() ? null : new LengthPrior(state);
        rateTerms = new double[state.isRelaxed() ? state.logLengths.length : 0][state.ages.length];
        parameterTerms = new double[state.space.count()];
        jacobianTerms = new double[state.space.count()];
        constraint = new ConstraintMatcher(model.trees().constraint(), model.tips(), model.isDated());
        biased = biases.stream()
                .map(bias -> new ConstraintMatcher(bias.constraint(), model.tips(), model.isDated()))
                .toList();
        refresh();
    }

    public void refresh() {
        for (int parameter = 0; parameter < parameterTerms.length; parameter++) {
            parameterTerms[parameter] = state.space.logPrior(parameter, state.values);
            jacobianTerms[parameter] = state.space.logJacobian(parameter, state.values);
        }
        if (ages != null) {
            ages.refresh();
        }
        if (lengths != null) {
            lengths.refresh();
        }
        for (int clock = 0; clock < rateTerms.length; clock++) {
            for (int node = state.tree.tips; node < state.ages.length; node++) {
                rateTerms[clock][node] = state.logRateDensity(clock, node);
            }
        }
        logBias[0] = bias();
        if (whole != null) {
            whole.refresh();
        }
    }

    /** Follows the state's changes, and returns the rise in {@link #logDensity}. */
    public double update() {
        Changes changes = state.changes;
        if (changes.reshaped && !followTopology()) {
            return Double.NEGATIVE_INFINITY;
        }
        double rise = 0;
        if (whole != null) {
            rise = requireNonNull(state.whole).keepsAffinities() ? whole.update() : Double.NEGATIVE_INFINITY;
        }
        for (int i = 0; i < changes.parameters.size(); i++) {
            int parameter = changes.parameters.get(i);
            rise += journal.replace(parameterTerms, parameter, state.space.logPrior(parameter, state.values));
            rise += journal.replace(jacobianTerms, parameter, state.space.logJacobian(parameter, state.values));
        }
        rise += ages != null ? ages.update() : requireNonNull(lengths).update();
        IndexSet forks = changes.forks;
        for (int clock = changes.firstClock;
                clock <= changes.lastClock && forks.size() > 0 && rise > Double.NEGATIVE_INFINITY;
                clock++) {

            for (int i = 0; i < forks.size(); i++) {
                rise += ratePower
                        * journal.replace(rateTerms[clock], forks.get(i), state.logRateDensity(clock, forks.get(i)));
            }
        }
        return rise;
    }

    private boolean followTopology() {
        if (keepsOrder) {
            state.tree.reorder();
        }
        if (!constraint.matches(state.tree.parent, state.tree.order)
                || !state.placement.follow(state.ages, state.changes)
                || !state.affinities.follow()) {
            return false;
        }
        journal.set(logBias, 0, bias());
        return true;
    }

    private double bias() {
        double largest = Double.NEGATIVE_INFINITY;
        for (int i = 0; i < biases.size(); i++) {
            if (biased.get(i).matches(state.tree.parent, state.tree.order)) {
                largest = Math.max(largest, biases.get(i).logWeight());
            }
        }
        return Double.isFinite(largest) ? largest : 0;
    }

    /** The target's factor on this topology, which is no part of the other figures. */
    public double logBias() {
        return whole == null ? logBias[0] : whole.logBias();
    }

    /** The log prior that a draw reports. */
    public double total() {
        double total = sum(parameterTerms)
                + (ages != null ? ages.total() : requireNonNull(lengths).total());
        return total + ratePower * ofRates() + (whole == null ? 0 : whole.total());
    }

    /** The log density of the log rates. */
    public double ofRates() {
        double total = 0;
        for (double[] terms : rateTerms) {
            total += sum(terms);
        }
        return total;
    }

    /** The log density in the chain's own variables. */
    public double logDensity() {
        return total() + sum(jacobianTerms) + (lengths == null ? 0 : lengths.logJacobian());
    }

    /** The log density of one parameter's coordinates. */
    public double ofCoordinates(int parameter) {
        return parameterTerms[parameter] + jacobianTerms[parameter];
    }

    /** The log density of an unrooted tree's lengths. */
    public double ofLengths() {
        return lengths == null ? 0 : lengths.total();
    }

    static double sum(double[] terms) {
        double sum = 0;
        for (double term : terms) {
            sum += term;
        }
        return sum;
    }
}
