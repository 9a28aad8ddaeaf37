package org.varve.inference.chain;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.varve.inference.moves.Operator;
import org.varve.inference.moves.Probes;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.IndexSet;
import org.varve.statistics.Sample;

/** On a given tree, gives further laps to the moves around the ages that mix slowly. See "Efforts" in docs/methods.md. */
final class SlowAges {
    /** Nothing is gained below this share of the time of the slowest parameter. */
    private static final double AIM = 0.5;

    /** The times of many like ages scatter up to about this multiple of their median. */
    private static final double SCATTER = 1.5;

    private static final double LEAST_AIM = 3;
    private static final double MOST_EFFORT = 300;

    /** A long time is found too short in few draws, and twice the laps do not halve it. So an effort follows this power of it. */
    private static final double RESPONSE = 1.5;

    private final ChainState state;
    private final double[] ages;
    private final double[] times;
    private final double[] spreads;

    /** The times and the SDs are by node. */
    SlowAges(ChainState state, double[] times, double[] spreads) {
        this.state = state;
        this.times = times;
        this.spreads = spreads;
        ages = state.ages.clone();
    }

    /**
     * Sets the efforts, and returns the longest time that is expected under them.
     *
     * @param latest the share of the iterations so far that had the present efforts
     * @param budget the most that further laps may add to the cost of a sweep
     */
    double share(List<Step> steps, double slowestOther, double latest, ToDoubleFunction<Step> cost, double budget) {
        List<Step> local =
                steps.stream().filter(step -> isLocal(step.operator())).toList();
        double[] costs = local.stream().mapToDouble(cost).toArray();
        double[] own = local.stream().mapToDouble(this::time).toArray();
        double[] had = local.stream()
                .mapToDouble(step -> step.tuner().effort.mean(latest))
                .toArray();
        Sample ofNodes = new Sample(Arrays.copyOfRange(times, state.tree.tips, times.length));
        double aim = Math.max(LEAST_AIM, Math.max(AIM * slowestOther, SCATTER * ofNodes.quantile(0.5)));
        while (extra(had, own, costs, aim) > budget) {
            aim *= 1.1;
        }
        for (int i = 0; i < own.length; i++) {
            local.get(i).tuner().effort.set(effort(had[i], own[i], aim), latest);
        }
        return Math.min(SCATTER * aim, ofNodes.quantile(1));
    }

    private static boolean isLocal(Operator operator) {
        return switch (operator.role()) {
            case AGE, LOCAL, GROUP, LEAP -> true;
            default -> false;
        };
    }

    private static double effort(double had, double time, double aim) {
        double needed = had * Math.pow(time / aim, RESPONSE);
        return needed > 1 ? Math.min(MOST_EFFORT, needed) : 1;
    }

    private static double extra(double[] had, double[] own, double[] costs, double aim) {
        return IntStream.range(0, costs.length)
                .mapToDouble(i -> costs[i] * (effort(had[i], own[i], aim) - 1))
                .sum();
    }

    /** The mean time of the ages that a move changes, by the squares of their changes in SDs; or else of the ends of its branches. NaN if none is known. */
    private double time(Step step) {
        double[] sums = new double[2];
        Probes.of(step.operator().move(), state, 1, () -> {
            IndexSet nodes = state.changes.nodes;
            IndexSet moved = nodes.size() > 0 ? nodes : state.changes.lengths;
            for (int i = 0; i < moved.size(); i++) {
                int node = moved.get(i);
                double weight = nodes.size() > 0 ? Math.pow((state.ages[node] - ages[node]) / spreads[node], 2) : 1;
                double time = nodes.size() > 0 ? times[node] : Math.max(times[node], times[state.tree.parent[node]]);
                if (Double.isFinite(weight * time)) {
                    sums[0] += weight * time;
                    sums[1] += weight;
                }
            }
        });
        return sums[0] / sums[1];
    }
}
