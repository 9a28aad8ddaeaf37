package org.varve.inference.chain;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Partition;
import org.varve.api.model.SequenceData;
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

    /** The square of this is the greatest effort of a likeness's walks, and its root that of its draws. */
    private static final double MOST_WITH_LIKENESS = 16;

    private static final double MOST_HISTORIES = 16;

    /** Further tries or histories may cost so many times the usual ones of all partitions. */
    private static final double BUDGET = 1.5;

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
        ofLikenesses(steps.stream().filter(Redraws::takes).toList());
    }

    /** A slow partition mostly sticks where its likeness is too low, and only walks lead out of there. So those gain the more. */
    void ofLikenesses(List<Step> steps) {
        double[] further = steps.stream()
                .mapToDouble(step -> {
                    double power = step.operator().role() == Operator.Role.WALK ? 2 : 0.5;
                    double needed = step.tuner().effort.mean(latest) * Math.pow(slowest(step) / aim, power);
                    return Math.max(1, Math.min(Math.pow(MOST_WITH_LIKENESS, power), needed)) - 1;
                })
                .toArray();
        double[] costs = steps.stream()
                .mapToDouble(step -> step.operator().weight() * CorrectedBlock.exactCost(partitionOf(step)))
                .toArray();
        afford(steps.stream().map(step -> step.tuner().effort).toList(), further, costs);
    }

    /** The efforts are those of each clock's histories. */
    void ofClocks(List<Effort> efforts) {
        Model model = state.model;
        double[] further = IntStream.range(0, efforts.size())
                .mapToDouble(clock -> efforts.get(clock).mean(latest)
                        * longest(Arrays.stream(state.space.valuesOf(
                                requireNonNull(model.clocks()).allParameters(), clock)))
                        / aim)
                .map(needed -> Math.max(1, Math.min(MOST_HISTORIES, needed)) - 1)
                .toArray();
        double[] costs = new double[efforts.size()];
        for (int clock = 0; clock < costs.length; clock++) {
            for (int partition : model.data().partitionsOf(clock)) {
                costs[clock] += HistorySweeps.cost(model.partitions().get(partition));
            }
        }
        afford(efforts, further, costs);
    }

    /** Grants as much of the further efforts as the budget allows. */
    private void afford(List<Effort> efforts, double[] further, double[] costs) {
        double wanted = IntStream.range(0, costs.length)
                .mapToDouble(k -> costs[k] * further[k])
                .sum();
        double share = Math.min(1, BUDGET * Arrays.stream(costs).sum() / wanted);
        IntStream.range(0, costs.length).forEach(k -> efforts.get(k).set(1 + share * further[k], latest));
    }

    /** Beside kept partials, histories serve the clocks' parameters, and the lengths that the likelihood follows. */
    void ofHistories(Effort effort) {
        List<ModelParameter> ofClocks = requireNonNull(state.model.clocks()).allParameters();
        set(effort, Math.max(ofLikelihood, longest(Arrays.stream(state.space.allValuesOf(ofClocks)))), aim);
    }

    private Partition partitionOf(Step step) {
        return state.model.partitions().get(step.operator().reach().partition());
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

    /** The longest time among the partition's values that a step moves and its share of the substitutions, or 0. */
    private double slowest(Step step) {
        SequenceData data = state.model.data();
        Partition own = partitionOf(step);
        return longest(IntStream.concat(
                Arrays.stream(state.space.allValuesOf(
                        Probes.moved(own.model().parameters(), step.operator().move(), state))),
                Arrays.stream(state.space.valuesOf(
                        data.sharesOf(own.clock()).stream().toList(),
                        data.placeOnClock(step.operator().reach().partition())))));
    }

    private double longest(IntStream values) {
        return values.mapToDouble(value -> byValue[value])
                .filter(Double::isFinite)
                .reduce(0, Math::max);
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
