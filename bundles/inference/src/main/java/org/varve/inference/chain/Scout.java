package org.varve.inference.chain;

import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Target;
import org.varve.inference.moves.Operator;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Position;
import org.varve.inference.trajectories.Ascent;

/** A short chain that tunes itself as it goes, on the surrogate alone if there is one. It explores, and draws no sample. */
public final class Scout implements AutoCloseable {
    private static final int SETTLING_PASSES = 20;

    /** A peak's own ages are no typical ones. */
    private static final int PASSES_OFF_PEAK = 4;

    private final Engine engine;
    private final Schedule schedule;
    private final RandomGenerator random;
    private final Recipe recipe;

    public Scout(Recipe recipe, Position start, RandomGenerator random) {
        this.random = random;
        this.recipe = recipe;
        engine = new Engine(
                new ChainState(recipe.model(), recipe.space(), start), recipe.likelihood(true), Target.posterior(0));
        // Partitions that will have likenesses stay where they are, so that a pilot meets the errors that corrections
        // will.
        List<Operator> operators = recipe.operators(engine).stream()
                .filter(operator -> !recipe.isCheap()
                        || !Redraws.serve(recipe.model(), operator.reach().partition()))
                .toList();
        schedule = new Schedule(operators, engine, recipe, false, recipe::efforts);
    }

    /** One sweep of every move as a chain makes it, which is wary of the clades that the first scouts seldom had. */
    public void advanceLikeChain() {
        engine.power = 1;
        engine.screenBy(recipe.efforts().known());
        pass();
    }

    /** One sweep of every move, under a power of the likelihood. */
    public void advance(double power) {
        engine.power = power;
        pass();
    }

    private void pass() {
        schedule.pass(engine, random, true);
        engine.refresh(random);
    }

    /**
     * Goes straight to the nearest peak, and has trajectories from there on, if the model allows them. A calibration with a gap does not, since
     * a chart closes it. {@code proceed} may stop the work.
     */
    public void ascend(Runnable proceed) {
        if (recipe.allowsTrajectories(engine) && !recipe.hasGaps()) {
            Ascent.from(engine.state, recipe.expansions(), random, proceed).ifPresent(summit -> {
                Position before = engine.state.position();
                engine.moveTo(summit.start());
                if (Double.isFinite(logDensity())) {
                    schedule.addTrajectories(engine, recipe, summit.typical());
                    IntStream.range(0, PASSES_OFF_PEAK).forEach(pass -> advance(1));
                } else {
                    engine.moveTo(before);
                }
            });
        }
    }

    /** Lets the parameters and the ages settle, at little cost, on a topology and lengths that are roughly right. */
    void settleParameters(Runnable proceed) {
        for (int pass = 0; pass < SETTLING_PASSES; pass++) {
            proceed.run();
            schedule.passOffTour(engine, random);
        }
        engine.refresh(random);
    }

    public ChainState state() {
        return engine.state;
    }

    /** The posterior's log density in the chain's own variables. */
    public double logDensity() {
        return engine.prior.logDensity() + engine.likelihood.value(engine.state);
    }

    public Draw draw() {
        return engine.state.draw(engine.prior.total(), engine.likelihood.value(engine.state), 0);
    }

    @Override
    public void close() {
        engine.likelihood.close();
    }
}
