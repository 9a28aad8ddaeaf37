package org.varve.inference.moves;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.MutableTree;

/**
 * Moves some ages together, each by its own step in the log odds of its place between its parent and the oldest node below it that stays.
 * So the ages keep their order, and a short branch changes in proportion. Either the rates stay or the lengths do. See "Conjugate ages" in docs/methods.md.
 */
final class AgeFlow implements Move {
    /** The owners of the ages, each after all that are above it. */
    private final int[] owners;

    /** For each of them, the parents of its nodes; its children that stay; and the places here of its children that move. */
    private final int[][] parents;

    private final int[][] staying;
    private final int[][] moving;
    private final double[] weights;
    private final boolean keepsRates;
    private final Direction along;
    private final double[] floors;
    private final double[] ceilings;

    /**
     * @param rises at the typical ages, how far each owner's age goes
     * @param depths greater for each owner than for any above it
     * @param along how parameters go with those rises
     */
    AgeFlow(
            ChainState state,
            double[] typicalAges,
            NavigableMap<Integer, Double> rises,
            int[] depths,
            boolean keepsRates,
            Direction along) {
        this.keepsRates = keepsRates;
        owners = rises.keySet().stream()
                .sorted(Comparator.comparingInt(owner -> depths[owner]))
                .mapToInt(Integer::intValue)
                .toArray();
        Map<Integer, Integer> places = new HashMap<>();
        IntStream.range(0, owners.length).forEach(place -> places.put(owners[place], place));
        parents = new int[owners.length][];
        staying = new int[owners.length][];
        moving = new int[owners.length][];
        MutableTree tree = state.tree;
        for (int i = 0; i < owners.length; i++) {
            int[] tied = state.placement.tiedTo(owners[i]);
            int[] children = Arrays.stream(tied)
                    .flatMap(node -> IntStream.of(tree.left[node], tree.right[node]))
                    .map(child -> state.placement.owners[child])
                    .toArray();
            parents[i] = Arrays.stream(tied)
                    .filter(node -> node != tree.root())
                    .map(node -> state.placement.owners[tree.parent[node]])
                    .toArray();
            staying[i] = Arrays.stream(children)
                    .filter(child -> !places.containsKey(child))
                    .toArray();
            moving[i] = Arrays.stream(children)
                    .map(child -> places.getOrDefault(child, -1))
                    .filter(place -> place >= 0)
                    .toArray();
        }
        floors = new double[owners.length];
        ceilings = new double[owners.length];
        weights = new double[owners.length];
        findBounds(typicalAges);
        for (int i = 0; i < owners.length; i++) {
            double age = typicalAges[owners[i]];
            double rise = rises.getOrDefault(owners[i], 0.0);
            double above = Arrays.stream(parents[i])
                    .boxed()
                    .min(Comparator.comparingDouble(parent -> typicalAges[parent]))
                    .map(rises::get)
                    .orElse(0.0);
            double weight = rise / (age - floors[i]) + (rise - above) / (ceilings[i] - age);
            weights[i] = Double.isFinite(weight) ? weight : 0;
        }
        double largest = DoubleStream.concat(Arrays.stream(weights), Arrays.stream(along.weights()))
                .map(Math::abs)
                .filter(size -> size > 0)
                .max()
                .orElse(1);
        Arrays.setAll(weights, i -> weights[i] / largest);
        this.along = along.times(1 / largest);
    }

    /** For each owner, the most branches on any way down to it. Ties make the ways cross. */
    static int[] depths(ChainState state) {
        int[] depths = new int[state.ages.length];
        int[] owners = state.placement.owners;
        for (boolean deeper = true; deeper; ) {
            deeper = false;
            for (int node = depths.length - 2; node >= state.tree.tips; node--) {
                int least = depths[owners[state.tree.parent[node]]] + 1;
                deeper |= depths[owners[node]] < least;
                depths[owners[node]] = Math.max(depths[owners[node]], least);
            }
        }
        return depths;
    }

    int size() {
        return owners.length;
    }

    /** The owner whose place changes the most. */
    int leader() {
        return owners[
                IntStream.range(0, owners.length)
                        .boxed()
                        .max(Comparator.comparingDouble(i -> Math.abs(weights[i])))
                        .orElseThrow()];
    }

    private void findBounds(double[] ages) {
        for (int i = owners.length - 1; i >= 0; i--) {
            double floor = 0;
            for (int child : staying[i]) {
                floor = Math.max(floor, ages[child]);
            }
            for (int place : moving[i]) {
                floor = Math.max(floor, floors[place]);
            }
            floors[i] = floor;
            ceilings[i] = ceiling(i, ages);
        }
    }

    private double ceiling(int place, double[] ages) {
        double ceiling = Double.POSITIVE_INFINITY;
        for (int parent : parents[place]) {
            ceiling = Math.min(ceiling, ages[parent]);
        }
        return ceiling;
    }

    @Override
    public double apply(ChainState state, double step, RandomGenerator random) {
        double[] ages = state.ages;
        findBounds(ages);
        double tiltBefore = tiltOfRoot(state);
        double logJacobian = 0;
        double jacobian = 1;
        for (int i = 0; i < owners.length; i++) {
            double factor = Math.exp(weights[i] * step);
            double rise = ages[owners[i]] - floors[i];
            double shrink = 1;
            if (parents[i].length > 0) {
                double room = ceilings[i] - floors[i];
                double whole = rise * factor + (ceilings[i] - ages[owners[i]]);
                shrink = (ceiling(i, ages) - floors[i]) / whole;
                jacobian *= room / whole;
            }
            state.setAge(owners[i], floors[i] + rise * factor * shrink);
            jacobian *= factor * shrink;
            // One logarithm serves many ages, while their product is far from overflow.
            if (i % 16 == 15 || i == owners.length - 1) {
                logJacobian += Math.log(jacobian);
                jacobian = 1;
            }
        }
        if (!state.deriveDurations(keepsRates)) {
            return REJECT;
        }
        // The sequences see only the sum of the root's two lengths, so those keep the ratio of their rates. That is a
        // shear.
        double shift = tiltOfRoot(state) - tiltBefore;
        int root = state.tree.root();
        for (int clock = 0; !keepsRates && shift != 0 && clock < state.logLengths.length; clock++) {
            LengthMoves.slide(state, clock, state.tree.left[root], state.tree.right[root], shift);
        }
        return along.follow(state, step) ? logJacobian : REJECT;
    }

    private static double tiltOfRoot(ChainState state) {
        int root = state.tree.root();
        return state.logDurations[state.tree.left[root]] - state.logDurations[state.tree.right[root]];
    }
}
