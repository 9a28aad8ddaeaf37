package org.varve.inference.chain;

import java.util.List;
import java.util.random.RandomGenerator;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.likelihood.WholeTrees;
import org.varve.inference.moves.Operator;

/** The draws of partitions' parameters from their likenesses, in a corrected chain. They need no surrogate, and leave it behind. */
public final class Redraws {
    /** With more partitions than this on a clock, none has much hold on the lengths. */
    private static final int MOST_JOINT_PARTITIONS = 3;

    private final Engine engine;
    private final WholeTrees whole;
    private final List<Step> steps;

    Redraws(Engine engine, ExactLikelihood exact, List<Step> seen) {
        this.engine = engine;
        whole = new WholeTrees(exact);
        steps = seen.stream().filter(Redraws::takes).toList();
    }

    /** Whether a partition is one of many on its clock, so that its parameters are best moved by themselves. */
    static boolean isOneOfMany(Model model, int partition) {
        return partition >= 0
                && model.data().partitionsOf(model.partitions().get(partition).clock()).length > MOST_JOINT_PARTITIONS;
    }

    /** Whether a corrected chain should have a partition's likeness. */
    public static boolean serve(Model model, int partition) {
        return model.uses(SequenceData.Use.EXACT) && isOneOfMany(model, partition);
    }

    static boolean takes(Step step) {
        return step.operator().kind().equals(Operator.REDRAW)
                || step.operator().kind().equals(Operator.WALK);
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
