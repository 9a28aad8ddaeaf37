package org.varve.inference.chain;

import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.varve.api.sampling.Target;
import org.varve.inference.likelihood.Likelihood;
import org.varve.inference.likelihood.Surrogates;
import org.varve.inference.moves.KnownClades;
import org.varve.inference.moves.Move;
import org.varve.inference.moves.Operator;
import org.varve.inference.moves.Rooting;
import org.varve.inference.prior.LogPrior;
import org.varve.inference.reference.ReferenceTerms;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Embedding;
import org.varve.inference.state.Metropolis;
import org.varve.inference.state.Position;

/** Takes Metropolis-Hastings steps on one state, and audits its running terms. */
final class Engine {
    /** This much of a log ratio without the likelihood is left to be judged with it. */
    private static final double UNSCREENED = 3;

    final ChainState state;
    final LogPrior prior;
    final Likelihood likelihood;

    /** The likelihood's power. */
    double power;

    /** Whether each step is checked against a computation from scratch. */
    boolean auditing;

    private final Laps laps = new Laps();
    private final Target target;
    private final @Nullable ReferenceTerms reference;
    private final double[] logReference = new double[1];
    private @Nullable CladeScreen cladeScreen;

    Engine(ChainState state, Likelihood likelihood, Target target) {
        this.state = state;
        this.likelihood = likelihood;
        this.target = target;
        power = target.likelihoodPower();
        prior = new LogPrior(state, target.biases());
        reference = target.reference() instanceof ReferenceTerms.Source source ? source.at(state, prior) : null;
        prior.ratePower = replacesRates() ? 1 - target.referencePower() : 1;
        derive();
    }

    /** An engine on the same state and prior, under another form of the likelihood. */
    Engine(Engine other, Likelihood likelihood) {
        state = other.state;
        prior = other.prior;
        target = other.target;
        reference = null;
        power = other.power;
        this.likelihood = likelihood;
    }

    /** Screens the next steps by these clades, if the present target is that of which they tell. */
    void screenBy(KnownClades known) {
        cladeScreen = isOnPartialsOfPosterior() && power == 1 && target.biases().isEmpty()
                ? new CladeScreen(known, state)
                : null;
    }

    /** Tries each step as often as its weight says, or as a heated chain should. What is accepted is final. */
    void sweep(Step[] steps, boolean heated, RandomGenerator random, boolean tuning) {
        sweep(steps, 1, heated, random, tuning);
    }

    /** The same with a share of each weight. */
    void sweep(Step[] steps, double share, boolean heated, RandomGenerator random, boolean tuning) {
        sweep(steps, share, 1, heated, random, tuning);
    }

    /** The same with only a part of that share in the first lap. */
    void sweep(Step[] steps, double share, double firstPart, boolean heated, RandomGenerator random, boolean tuning) {
        laps.start(steps, firstPart);
        while (laps.hasNext()) {
            Step step = laps.next();
            step.operator().move().begin(state, random);
            for (int left = step.tries(
                            laps.share()
                                    * (heated ? share * step.operator().role().heatedShare() : share),
                            random);
                    left > 0;
                    left--) {
                step(step, true, random, tuning);
                state.journal.commit();
            }
        }
    }

    /** One step, which stays in the journal. Unless {@code guided}, it follows the prior alone, and its size is not tuned. */
    boolean step(Step step, boolean guided, RandomGenerator random, boolean tuning) {
        return step(step, likelihood, guided, random, tuning);
    }

    /** The same on another form of the likelihood. */
    boolean step(Step step, Likelihood likelihood, boolean guided, RandomGenerator random, boolean tuning) {
        Operator operator = step.operator();
        int mark = state.journal.mark();
        state.changes.clear();
        double logRatio = operator.move().apply(state, step.tuner().step(random), random);
        if (Double.isNaN(logRatio)) {
            state.journal.rollBack(mark);
            return false;
        }
        double oldBias = prior.logBias();
        logRatio += logRatio > Move.REJECT ? prior.update() : 0;
        boolean seen = operator.reach().isSeen() && Double.isFinite(logRatio);
        if (Double.isFinite(logRatio) && reference != null && target.referencePower() > 0) {
            logRatio += target.referencePower()
                    * state.journal.replace(logReference, 0, reference.after(seen, logReference[0]));
        }
        double ofClades = cladeScreen != null && Double.isFinite(logRatio) ? cladeScreen.after(operator) : 0;
        seen &= power > 0;
        if (seen) {
            // A raised prior is there to offset the likelihood, so the bias is judged with that.
            double logScreen = likelihood.isCostly() ? screen(logRatio) + ofClades : 0;
            logRatio = Metropolis.accepts(logScreen, random)
                    ? logRatio - logScreen + (guided ? power : 0) * likelihood.rise(state, operator.reach())
                    : Move.REJECT;
        }
        // An infinite ratio can only come from overflow.
        boolean accepted =
                logRatio < Double.POSITIVE_INFINITY && Metropolis.accepts(logRatio + prior.logBias() - oldBias, random);
        if (!accepted) {
            state.journal.rollBack(mark);
        } else if (seen) {
            likelihood.accept();
        }
        if (guided) {
            step.tuner().record(accepted, tuning);
        }
        if (auditing) {
            audit("the move '" + operator.kind() + "'");
        }
        return accepted;
    }

    /** The part of a log ratio that is judged before the likelihood. It is odd, so both stages are reversible (Christen and Fox 2005). */
    private static double screen(double logRatio) {
        return logRatio - Math.max(-UNSCREENED, Math.min(UNSCREENED, logRatio));
    }

    /** Compares the running terms with those of a fresh copy of the state. */
    private void audit(String after) {
        ChainState copy = new ChainState(state.model, state.space, state.position());
        LogPrior freshPrior = new LogPrior(copy, List.of());
        freshPrior.ratePower = prior.ratePower;
        Metropolis.requireSame("log prior", prior.logDensity(), freshPrior.logDensity(), after);
        if (power > 0 && likelihood instanceof Surrogates running) {
            Surrogates fresh = running.copy();
            fresh.refresh(copy);
            Metropolis.requireSame("approximate likelihood", running.value(state), fresh.value(copy), after);
        }
    }

    /** Ends an iteration: computes everything from scratch, which drops rounding errors, and fails if more than those had built up. */
    void refresh(RandomGenerator random) {
        double runningPrior = prior.logDensity() + prior.logBias() + target.referencePower() * logReference[0];
        double running = likelihood.value(state);
        if (!state.model.isDated()) {
            // The side of the tree that hangs from the root never moves, so each iteration picks another.
            Rooting.hangFrom(state, random.nextInt(state.tree.tips));
        }
        state.refresh();
        derive();
        Metropolis.requireSame(
                "log prior",
                runningPrior,
                prior.logDensity() + prior.logBias() + target.referencePower() * logReference[0],
                "an iteration");
        if (power > 0 && Double.isFinite(running)) {
            Metropolis.requireSame("log likelihood", running, likelihood.value(state), "an iteration");
        }
    }

    void moveTo(Position position) {
        state.moveTo(position);
        derive();
    }

    void derive() {
        prior.refresh();
        logReference[0] = reference == null ? 0 : reference.overPrior();
        likelihood.refresh(state);
        state.journal.commit();
    }

    boolean isOnPosterior() {
        return target.likelihoodPower() == 1 && target.reference() == null;
    }

    /** Whether it runs on kept partials, for the posterior of a tree whose tips have no ages. */
    boolean isOnPartialsOfPosterior() {
        return likelihood.isCostly() && isOnPosterior() && !Embedding.hasTips(state.model);
    }

    private boolean replacesRates() {
        return reference != null && reference.replacesRates();
    }

    double logReference() {
        return logReference[0] - (replacesRates() ? prior.ofRates() : 0);
    }
}
