package org.varve.inference.chain;

import java.util.List;
import java.util.random.RandomGenerator;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.likelihood.WholeTrees;

/** The draws of partitions' parameters from their likenesses, in a corrected chain. They need no surrogate, and leave it behind. */
public final class Redraws {
    /** More partitions than this are best moved each by itself. Fewer are large, and so suit the surrogate, and have much hold on the lengths. */
    static final int MOST_JOINT_PARTITIONS = 3;

    private final Engine engine;
    private final WholeTrees whole;
    private final List<Step> steps;

    Redraws(Engine engine, ExactLikelihood exact, List<Step> seen) {
        this.engine = engine;
        whole = new WholeTrees(exact);
        steps = seen.stream().filter(Redraws::takes).toList();
    }

    /** Whether a corrected chain should have a partition's likeness. */
    public static boolean serve(Model model, int partition) {
        return model.uses(SequenceData.Use.EXACT)
                && partition >= 0
                && model.partitions().size() > MOST_JOINT_PARTITIONS;
    }

    static boolean takes(Step step) {
        return step.operator().role().followsLikeness();
    }

    boolean isEmpty() {
        return steps.isEmpty();
    }

    void pace(SlowParameters parameters) {
        parameters.ofLikenesses(steps);
    }

    /** Whether any was accepted. */
    boolean run(RandomGenerator random, boolean tuning) {
        boolean moved = false;
        for (Step step : steps) {
            for (int left = step.tries(step.tuner().effort.now(), random); left > 0; left--) {
                moved |= engine.step(step, whole, true, random, tuning);
                engine.state.journal.commit();
            }
        }
        return moved;
    }
}
