package org.varve.inference.trees;

import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.varve.inference.Metropolis;
import org.varve.inference.Tuner;

/** One state under one power of the likelihood, with its own step sizes. */
final class Walker {
    private static final double UNSCREENED = 3;

    final double power;
    final List<Tuner> tuners;
    TreeState state;

    private final boolean heated;
    private final Posterior posterior;
    private final List<Turn> turns;
    private final double referencePower;
    private TreeState spare;

    Walker(
            Posterior posterior,
            List<Turn> turns,
            TreeState state,
            double power,
            double referencePower,
            boolean heated) {
        this.heated = heated;
        this.posterior = posterior;
        this.turns = turns;
        this.state = state;
        this.power = power;
        this.referencePower = referencePower;
        spare = new TreeState(posterior.model, posterior.space);
        tuners = Stream.generate(Tuner::ofStep).limit(turns.size()).toList();
    }

    /** Takes every turn, with the likelihood's power multiplied by {@code cooled}, and ends with all terms derived again. */
    void iterate(RandomGenerator random, boolean tuning, double cooled) {
        if (!posterior.model.isDated()) {
            // The side of the tree that hangs from the root never moves, so each iteration picks another.
            state.hangFrom(random.nextInt(state.tips));
            state.reorder();
        }
        Turn.Proposal proposal = new Turn.Proposal(state, spare, random);
        proposal.power = power * cooled;
        for (int index = 0; index < turns.size(); index++) {
            Turn turn = turns.get(index);
            proposal.remembered = -1;
            boolean sweeps = turn.times() == Turn.SWEEP;
            double share = heated ? heatedShare(turn) : 1;
            int tries = sweeps
                    ? state.nodes() * (int) (share + random.nextDouble())
                    : (int) (share * turn.times() + random.nextDouble());
            for (int left = tries; left > 0; left--) {
                proposal.node = sweeps ? state.order[left - 1] : random.nextInt(state.nodes());
                step(turn, tuners.get(index), proposal, tuning);
            }
        }
        double running = logTarget(state, proposal.power);
        if (!posterior.refresh(state)) {
            throw new IllegalStateException(
                    "The chain failed its own audit: it is in a state that the prior forbids. This is a fault in Varve or in a plug-in.");
        }
        if (Double.isFinite(running)) {
            Metropolis.requireSame("log density", running, logTarget(state, proposal.power), "an iteration");
        }
    }

    /** A heated chain is there for its far moves, and spends less on lengths, NNI and one partition's parameters. */
    private static double heatedShare(Turn turn) {
        if (turn.times() == Turn.SWEEP) {
            return 0.4;
        }
        return turn.sees() >= 0 ? 0.15 : turn.name().startsWith("NNI") ? 0.3 : 1;
    }

    private double logTarget(TreeState of, double likelihoodPower) {
        return of.logPrior
                + of.logJacobian
                + of.logBias
                + referencePower * of.logReference
                + (likelihoodPower > 0 ? likelihoodPower * of.logLikelihood() : 0);
    }

    /**
     * The part of a log ratio without the likelihood that is judged before the likelihood is computed. It is an odd function,
     * so both stages are reversible (Christen and Fox 2005).
     */
    private static double screen(double logRatio) {
        return logRatio - Math.max(-UNSCREENED, Math.min(UNSCREENED, logRatio));
    }

    private void step(Turn turn, Tuner tuner, Turn.Proposal proposal, boolean tuning) {
        spare.copyFrom(state);
        proposal.before = state;
        proposal.state = spare;
        proposal.step = tuner.step(proposal.random);
        double logRatio = turn.move().apply(proposal);
        if (Double.isNaN(logRatio)) {
            return;
        }
        TreeLikelihood likelihood = turn.sees() == Turn.NONE || proposal.power == 0 ? null : posterior.likelihood;
        int from = Math.max(0, turn.sees());
        int to = turn.sees() == Turn.ALL ? state.logLikelihoods.length : from + 1;
        boolean accepted = Double.isFinite(logRatio) && posterior.evaluatePrior(spare);
        if (accepted) {
            if (turn.sees() != Turn.NONE && referencePower > 0) {
                posterior.evaluateReference(spare);
            }
            // From a start whose likelihood underflows, any step is progress.
            double before = logTarget(state, proposal.power);
            boolean lost = before == Double.NEGATIVE_INFINITY;
            // A raised prior is there to offset the likelihood, so the two are judged together.
            double logPriorRatio = logRatio + logTarget(spare, proposal.power) - before - spare.logBias + state.logBias;
            double logScreen = likelihood == null || lost ? 0 : screen(logPriorRatio);
            accepted = Metropolis.accepts(logScreen, proposal.random);
            if (accepted && likelihood != null) {
                likelihood.evaluate(spare, from, to);
            }
            accepted = lost
                    || (accepted
                            && Metropolis.accepts(
                                    logRatio + logTarget(spare, proposal.power) - before - logScreen, proposal.random));
        }
        tuner.record(accepted, tuning);
        if (accepted) {
            spare = state;
            state = proposal.state;
        }
    }
}
