package org.varve.inference;

import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import org.varve.inference.likelihood.Expansion;
import org.varve.inference.likelihood.Surrogate;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Footprint;
import org.varve.inference.state.LogPrior;

/** Runs Metropolis-Hastings steps on the prior times the surrogate likelihood, and owns their undo. */
final class Engine {

    final ChainState state;
    final LogPrior prior;
    final List<Surrogate> surrogates;

    /** Whether each step is checked against a computation from scratch. */
    boolean auditing;

    Engine(ChainState state, List<Expansion> expansions) {
        this.state = state;
        prior = new LogPrior(state);
        surrogates = expansions.stream()
                .map(expansion -> new Surrogate(expansion, state))
                .toList();
    }

    /** One step, which stays in the journal. Unless {@code guided}, it follows the prior alone. */
    boolean step(Step step, boolean guided, RandomGenerator random) {
        int mark = state.journal.mark();
        Footprint footprint = step.move().footprint();
        double logRatio = step.move().apply(state, step.move().step(step.tuner().step(random), random));
        if (logRatio > Double.NEGATIVE_INFINITY) {
            logRatio += prior.update(footprint);
        }
        Surrogate[] seeing = step.surrogates();
        for (int i = 0; i < seeing.length && logRatio > Double.NEGATIVE_INFINITY; i++) {
            double change = seeing[i].propose(step.touched()[i]);
            logRatio += (guided ? 1 : 0) * change;
        }
        // An infinite ratio can only come from overflow.
        boolean accepted = logRatio < Double.POSITIVE_INFINITY && Metropolis.accepts(logRatio, random);
        if (accepted) {
            for (int i = 0; i < seeing.length; i++) {
                seeing[i].accept(step.touched()[i]);
            }
        } else {
            state.journal.rollBack(mark);
            state.rebind(footprint);
        }
        if (auditing) {
            audit(step.move().name());
        }
        return accepted;
    }

    /** Takes each step once, for good. */
    void sweep(Step[] steps, RandomGenerator random, boolean tuning) {
        for (Step step : steps) {
            step.tuner().record(step(step, true, random), tuning);
            state.journal.commit();
        }
    }

    double surrogateValue() {
        double sum = 0;
        for (Surrogate surrogate : surrogates) {
            sum += surrogate.value();
        }
        return sum;
    }

    /** Compares the running terms with those of a fresh copy of the state. */
    private void audit(String move) {
        ChainState copy = new ChainState(
                state.model,
                state.space,
                state.ages.clone(),
                Arrays.stream(state.logLengths).map(double[]::clone).toArray(double[][]::new),
                state.coordinates.clone());
        LogPrior fresh = new LogPrior(copy);
        Metropolis.requireSame(
                "log prior",
                prior.total() + prior.logJacobian(),
                fresh.total() + fresh.logJacobian(),
                "the move '" + move + "'");
        for (Surrogate surrogate : surrogates) {
            Metropolis.requireSame(
                    "approximate likelihood",
                    surrogate.value(),
                    new Surrogate(surrogate.expansion(), copy).value(),
                    "the move '" + move + "'");
        }
    }

    /** Computes everything from scratch, which drops rounding errors, and fails if more than those had built up. */
    void refresh() {
        double running = prior.total() + prior.logJacobian();
        double runningSurrogate = surrogateValue();
        state.refresh();
        prior.refresh();
        surrogates.forEach(Surrogate::refresh);
        Metropolis.requireSame("log prior", running, prior.total() + prior.logJacobian(), "an iteration");
        Metropolis.requireSame("approximate likelihood", runningSurrogate, surrogateValue(), "an iteration");
    }
}
