package org.varve.inference.trees;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.Branches;
import org.varve.api.model.TreeModel;
import org.varve.api.sampling.TreeSampler;
import org.varve.inference.state.Journal;
import org.varve.inference.state.ParameterSpace;
import org.varve.phylo.Constraint;
import org.varve.phylo.ConstraintMatcher;

/** The terms of one chain's target, brought up to date after a move. */
final class Posterior implements AutoCloseable {
    final TreeModel model;
    final ParameterSpace space;
    final BranchPrior branches;
    final @Nullable TreeLikelihood likelihood;

    private final Journal unused = new Journal();
    private final ConstraintMatcher constraint;
    private final List<TreeSampler.Bias> biases;
    private final List<ConstraintMatcher> biased;
    private final @Nullable ReferenceDensity reference;

    Posterior(TreeModel model, TreeSampler.Target target, @Nullable LikelihoodBackend backend) {
        this.model = model;
        space = new ParameterSpace(model.parameters());
        branches = model.branches() instanceof Branches.Dated dated
                ? new DatedPrior(dated, space)
                : new UnrootedPrior(model.branches(), model.tips());
        likelihood = backend == null ? null : new TreeLikelihood(model, space, backend);
        constraint = matcher(model.constraint());
        biases = target.biases();
        biased = biases.stream().map(bias -> matcher(bias.constraint())).toList();
        reference = target.reference() instanceof FittedReference fitted
                ? new ReferenceDensity(fitted, model, space)
                : null;
    }

    private ConstraintMatcher matcher(Constraint statement) {
        return new ConstraintMatcher(statement, model.tips(), model.isDated());
    }

    /** Derives a parameter's values and terms from its coordinates. False if it is out of range. */
    boolean update(TreeState state, int parameter) {
        boolean inRange = space.updateValues(parameter, state.coordinates, state.values, unused);
        unused.commit();
        if (inRange) {
            state.parameterTerms[2 * parameter] = space.logPrior(parameter, state.values);
            state.parameterTerms[2 * parameter + 1] = space.logJacobian(parameter, state.values);
        }
        return inRange;
    }

    /** Sets all the prior's terms. False if the prior is 0. */
    boolean evaluatePrior(TreeState state) {
        if (state.reshaped) {
            state.reorder();
            if (!constraint.matches(state.parent, state.order) || !branches.place(state)) {
                return false;
            }
            double largest = Double.NEGATIVE_INFINITY;
            for (int i = 0; i < biases.size(); i++) {
                if (biased.get(i).matches(state.parent, state.order)) {
                    largest = Math.max(largest, biases.get(i).logWeight());
                }
            }
            state.logBias = Double.isFinite(largest) ? largest : 0;
        }
        state.logPrior = 0;
        state.logJacobian = 0;
        for (int i = 0; i < state.parameterTerms.length; i += 2) {
            state.logPrior += state.parameterTerms[i];
            state.logJacobian += state.parameterTerms[i + 1];
        }
        branches.addTo(state);
        return Double.isFinite(state.logPrior + state.logJacobian);
    }

    void evaluateReference(TreeState state) {
        state.logReference = reference == null ? 0 : reference.overPrior(state);
    }

    /** Derives everything from a state's tree and coordinates. False if the prior is 0. */
    boolean refresh(TreeState state) {
        state.reshaped = true;
        state.focus = TreeState.EVERYWHERE;
        if (!IntStream.range(0, space.count()).allMatch(parameter -> update(state, parameter))
                || !evaluatePrior(state)) {
            return false;
        }
        evaluateReference(state);
        if (likelihood != null) {
            likelihood.evaluate(state, 0, state.logLikelihoods.length);
        }
        return true;
    }

    @Override
    public void close() {
        if (likelihood != null) {
            likelihood.close();
        }
    }
}
