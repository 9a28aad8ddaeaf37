package org.varve.inference.moves;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.Calibration;
import org.varve.api.model.Clocks;
import org.varve.api.model.RateDensity;
import org.varve.inference.likelihood.Expansion;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Embedding;
import org.varve.phylo.Topology;
import org.varve.phylo.UnrootedEdges;

/**
 * A normal likeness of the ages' density given the lengths or the rates, at a typical state. Its variables are the owners' ages, by node, and then a rise
 * in the log of every clock's mean rate. See "Conjugate ages" in docs/methods.md.
 */
final class AgeShape {
    private static final double NUDGE = 1e-4;

    /** What the order of the ages alone says of a log duration: that of an exponential variable has the variance π²/6. */
    private static final double ORDER_SD = Math.PI / Math.sqrt(6);

    /** A calibration is felt over so many of its node's standard deviations on each side. */
    private static final double FELT = 2;

    private static final double LEAST_SPREAD = 1e-6;

    private final ChainState state;
    private final Topology topology;
    private final Typical typical;
    private final @Nullable Clocks clocks;
    private final boolean freeRate;
    private final SparseQuadratic energy;

    private AgeShape(ChainState state, Typical typical) {
        this.state = state;
        this.typical = typical;
        topology = state.model.topology();
        clocks = state.model.clocks();
        freeRate = clocks != null && clocks.rate().isFree();
        energy = new SparseQuadratic(topology.nodes() + 1);
    }

    /** Moves that are independent of each other in the likeness. There are none if no typical state is known, or if tips have ages. */
    static List<AgeFlow> flows(ChainState state, Guides guides, boolean keepsRates) {
        if (guides.typical().spreads().length == 0 || Embedding.hasTips(state.model)) {
            return List.of();
        }
        AgeShape shape = new AgeShape(state, guides.typical());
        IntStream.range(0, shape.topology.root())
                .forEach(branch -> shape.energy.addSquare(shape.stretch(new TreeMap<>(), branch, 1 / ORDER_SD)));
        if (keepsRates) {
            guides.expansions().forEach(shape::addSequences);
        } else {
            IntStream.range(0, state.model.clockCount()).forEach(shape::addClock);
        }
        IntStream.range(0, state.model.calibrations().size()).forEach(shape::addCalibration);
        return shape.flows(keepsRates);
    }

    private List<AgeFlow> flows(boolean keepsRates) {
        Map<Integer, Double> rates = new TreeMap<>();
        for (int clock = 0; clocks != null && freeRate && clock < clocks.count(); clock++) {
            rates.putAll(state.space.raising(clocks.rate(), clock));
        }
        int[] depths = AgeFlow.depths(state);
        int rate = topology.nodes();
        return energy.conjugateDirections().stream()
                .filter(direction -> direction.firstKey() < rate)
                .map(direction -> new AgeFlow(
                        state,
                        typical.ages(),
                        direction.headMap(rate, false),
                        depths,
                        keepsRates,
                        direction.containsKey(rate) ? Direction.of(rates).times(direction.get(rate)) : Direction.NONE))
                .toList();
    }

    private double duration(int branch) {
        return branch == topology.root() ? 0 : typical.ages()[topology.parent(branch)] - typical.ages()[branch];
    }

    /** Adds a multiple of the rise in a branch's log duration to a weighted sum of the variables. */
    private Map<Integer, Double> stretch(Map<Integer, Double> sum, int branch, double factor) {
        if (duration(branch) > 0) {
            sum.merge(state.placement.owners[topology.parent(branch)], factor / duration(branch), Double::sum);
            if (!topology.isTip(branch)) {
                sum.merge(state.placement.owners[branch], -factor / duration(branch), Double::sum);
            }
        }
        return sum;
    }

    /** Each edge by itself. Under a strict clock the rate stretches them all. */
    private void addSequences(Expansion expansion) {
        UnrootedEdges edges = expansion.axes().edges();
        for (int edge = 0; edge < edges.count(); edge++) {
            double sharpness = Math.sqrt(expansion.information(edge));
            Map<Integer, Double> change = new TreeMap<>();
            stretch(change, edges.branches(edge), sharpness);
            if (!state.isRelaxed() && freeRate) {
                change.put(topology.nodes(), sharpness);
            }
            energy.addSquare(change);
        }
    }

    /** The same for the duration of a path. */
    private void stretch(Map<Integer, Double> sum, int[] path, double factor) {
        double whole = Arrays.stream(path).mapToDouble(this::duration).sum();
        Arrays.stream(path).forEach(branch -> stretch(sum, branch, factor * duration(branch) / whole));
    }

    /** The root's two branches are one edge, whose rates move together. */
    private int[] edgeOf(int branch) {
        int root = topology.root();
        return branch != root && topology.parent(branch) == root
                ? new int[] {topology.left(root), topology.right(root)}
                : new int[] {branch};
    }

    /** The rates' scores are independent standard normals, so each adds the square of its own change (Gauss and Newton). */
    private void addClock(int clock) {
        int size = 1 + requireNonNull(clocks).parameters().size();
        double[] values = Arrays.copyOfRange(typical.clocks(), clock * size, (clock + 1) * size);
        for (int node = topology.tips(); node < topology.nodes(); node++) {
            int[] branches = {node, topology.left(node), topology.right(node)};
            double[] base = scores(values, branches, -1);
            List<Map<Integer, Double>> changes = List.of(new TreeMap<>(), new TreeMap<>());
            for (int nudged = 0; nudged < branches.length + (freeRate ? 1 : 0); nudged++) {
                double[] there = scores(values, branches, nudged);
                for (int side = 0; side < 2; side++) {
                    double slope = (there[side] - base[side]) / NUDGE;
                    if (Double.isFinite(slope) && slope != 0) {
                        if (nudged < branches.length) {
                            stretch(changes.get(side), edgeOf(branches[nudged]), slope);
                        } else {
                            changes.get(side).put(topology.nodes(), slope);
                        }
                    }
                }
            }
            changes.forEach(energy::addSquare);
        }
    }

    /** Those of a fork whose three branches have the mean rate, after one of them is stretched, or else the mean is raised. */
    private double[] scores(double[] values, int[] branches, int nudged) {
        double[] rises = new double[branches.length + 1];
        Arrays.setAll(rises, k -> k == nudged ? NUDGE : 0);
        double logMean = Math.log(values[0]);
        RateDensity.Fork fork = new RateDensity.Fork();
        fork.logRateAbove = logMean + (branches[0] == topology.root() ? rises[3] : -rises[0]);
        fork.durationAbove = duration(branches[0]) * Math.exp(rises[0]);
        fork.left = logMean - rises[1];
        fork.leftDuration = duration(branches[1]) * Math.exp(rises[1]);
        fork.right = logMean - rises[2];
        fork.rightDuration = duration(branches[2]) * Math.exp(rises[2]);
        requireNonNull(clocks)
                .model()
                .density(values[0] * Math.exp(rises[3]), Arrays.copyOfRange(values, 1, values.length))
                .orElseThrow()
                .standardise(fork);
        return new double[] {fork.left, fork.right};
    }

    /** Its curvature where the node lies. A bound there counts as though it alone gave the node its spread. */
    private void addCalibration(int index) {
        Calibration calibration = state.model.calibrations().get(index);
        int node = state.placement.owners[state.placement.nodes[index]];
        double age = typical.ages()[node];
        double spread = Math.max(LEAST_SPREAD * age, typical.spreads()[node]);
        double drop = 2 * calibration.logDensity(age)
                - calibration.logDensity(age + FELT * spread)
                - calibration.logDensity(Math.max(age / 2, age - FELT * spread));
        // The drop is NaN where the density is 0 at all three ages, and so narrower still.
        double share = Double.isNaN(drop) ? 1 : Math.max(0, Math.min(1, drop / (FELT * FELT)));
        energy.addSquare(Map.of(node, Math.sqrt(share) / spread));
    }
}
