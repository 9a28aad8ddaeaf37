package org.varve.inference.chain;

import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.varve.inference.moves.Operator;
import org.varve.inference.moves.Probes;
import org.varve.inference.state.ChainState;

/** Gives the moves of substitution parameters the tries that let them keep ahead of what a run waits for, and no more. */
final class SlowParameters {
    /** The slowest of many is found at about twice their usual time, so they aim at this share of that other time. */
    private static final double AIM = 0.4;

    private static final double LEAST_AIM = 3;
    private static final double HOLDING_BACK = 0.75;
    private static final double LEAST_EFFORT = 0.25;
    private static final double MOST_EFFORT = 3;
    private static final int PROBES = 4;

    private final ChainState state;
    private final double[] byValue;
    private final double ofLikelihood;
    private final double longest;
    private final double aim;
    private final double latest;

    /** The times are by column. The present efforts held for the {@code latest} share of the iterations so far. */
    SlowParameters(ChainState state, Map<String, Double> times, double waitedFor, double latest) {
        this.state = state;
        this.latest = latest;
        byValue = state.model.parameters().stream()
                .flatMap(parameter -> parameter.columns().stream())
                .mapToDouble(column -> times.getOrDefault(column, Double.NaN))
                .toArray();
        ofLikelihood = times.getOrDefault("likelihood", 0.0);
        longest = times.values().stream().mapToDouble(Double::doubleValue).reduce(waitedFor, Math::max);
        aim = Math.max(LEAST_AIM, AIM * waitedFor);
    }

    /** Each move by itself, where every try takes a likelihood. */
    void share(List<Step> steps) {
        ofSubstitution(steps).forEach(step -> set(step.tuner().effort, time(step), aim));
    }

    /** The exact steps of some moves together. They are not a parameter's only moves and may not help it, so they grow only for one that holds the run back. */
    void ofExactSteps(List<Step> steps, Effort effort) {
        OptionalDouble own = ofSubstitution(steps)
                .mapToDouble(this::time)
                .filter(Double::isFinite)
                .max();
        set(
                effort,
                own.orElse(ofLikelihood),
                own.isPresent() ? Math.max(aim, HOLDING_BACK * longest) : Double.POSITIVE_INFINITY);
    }

    private static Stream<Step> ofSubstitution(List<Step> steps) {
        return steps.stream().filter(step -> step.operator().role() == Operator.Role.SUBSTITUTION);
    }

    /** A time between the aim and the {@code tolerated} one gets the usual effort. */
    private void set(Effort effort, double time, double tolerated) {
        double unaided = effort.mean(latest) * time;
        double needed = unaided < aim ? unaided / aim : Math.max(1, unaided / tolerated);
        effort.set(needed > 0 ? Math.max(LEAST_EFFORT, Math.min(MOST_EFFORT, needed)) : 1, latest);
    }

    /** The mean time of the values that a move changes, by the squares of their changes in logs. NaN if none is known. */
    private double time(Step step) {
        double[] before = state.values.clone();
        double[] sums = new double[2];
        Probes.of(step.operator().move(), state, PROBES, () -> {
            for (int value = 0; value < before.length; value++) {
                double weight = Math.pow(Math.log(state.values[value] / before[value]), 2);
                if (Double.isFinite(weight * byValue[value])) {
                    sums[0] += weight * byValue[value];
                    sums[1] += weight;
                }
            }
        });
        return sums[0] / sums[1];
    }
}
