package org.varve.inference.chain;

import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.varve.inference.moves.Move;
import org.varve.inference.moves.Operator;
import org.varve.inference.state.ChainState;

/** Gives each move of substitution parameters the tries that let them keep ahead of the topology, and no more. */
final class SlowParameters {
    /** The slowest of many is found at about twice their usual time, so they aim at this share of the topology's. */
    private static final double AIM = 0.4;

    private static final double LEAST_AIM = 3;
    private static final double LEAST_EFFORT = 0.25;
    private static final double MOST_EFFORT = 3;
    private static final int PROBES = 4;

    private SlowParameters() {}

    /** The times are by column. The present efforts held for the {@code latest} share of the iterations so far. */
    static void share(List<Step> steps, Map<String, Double> times, double ofTopology, double latest, ChainState state) {
        double[] byValue = state.model.parameters().stream()
                .flatMap(parameter -> parameter.columns().stream())
                .mapToDouble(column -> times.getOrDefault(column, Double.NaN))
                .toArray();
        double aim = Math.max(LEAST_AIM, AIM * ofTopology);
        for (Step step : steps) {
            if (step.operator().role() == Operator.Role.SUBSTITUTION) {
                double effort =
                        step.tuner().meanEffort(latest) * time(step.operator().move(), byValue, state) / aim;
                step.tuner().setEffort(effort > 0 ? Math.max(LEAST_EFFORT, Math.min(MOST_EFFORT, effort)) : 1, latest);
            }
        }
    }

    /** The mean time of the values that a move changes, by the squares of their changes in logs. NaN if none is known. */
    private static double time(Move move, double[] byValue, ChainState state) {
        double[] before = state.values.clone();
        RandomGenerator random = new SplittableRandom(0);
        double sum = 0;
        double weights = 0;
        for (int probe = 0; probe < PROBES; probe++) {
            state.changes.clear();
            move.apply(state, 0.01, random);
            for (int value = 0; value < before.length; value++) {
                double weight = Math.pow(Math.log(state.values[value] / before[value]), 2);
                if (Double.isFinite(weight * byValue[value])) {
                    sum += weight * byValue[value];
                    weights += weight;
                }
            }
            state.journal.rollBack(0);
        }
        return sum / weights;
    }
}
