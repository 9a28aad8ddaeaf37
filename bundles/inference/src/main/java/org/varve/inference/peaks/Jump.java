package org.varve.inference.peaks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.LongPredicate;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.varve.inference.chain.Recipe;
import org.varve.inference.moves.Move;
import org.varve.inference.moves.Rooting;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.MutableTree;

/**
 * Carries a state from one peak to another, or back: each region takes the other peak's resolution, and each age, length and
 * parameter the value with the same standard score there. See "Jumps" in docs/methods.md.
 *
 * @param whole whether all of the state is carried, or only the nodes of the regions
 * @param pinned the clades whose own ages are carried, since calibrations hold them; any other keeps its place below its parent
 */
record Jump(List<Peak> peaks, List<Region> regions, boolean whole, Set<Long> pinned) implements Move {
    /** A clade whose frequencies differ by more may have to change along with those that tell the peaks apart. */
    private static final double ALONG = 0.7;

    /**
     * One jump for all that differs and, where that lies in several regions, one for each. A jump needs the very resolution that
     * it was made for, so each of the peaks' typical topologies gets its own.
     */
    static List<Move> between(Recipe recipe, Peak first, Peak second) {
        Set<Long> telling = new HashSet<>(first.cladesBeyond(second));
        telling.addAll(second.cladesBeyond(first));
        Map<List<Long>, Move> jumps = new LinkedHashMap<>();
        for (int pair = 0; pair < Math.max(first.typical.size(), second.typical.size()); pair++) {
            List<ChainState> states = new ArrayList<>();
            Set<Long> pinned = new HashSet<>();
            for (Peak peak : List.of(first, second)) {
                ChainState state =
                        new ChainState(recipe.model(), recipe.space(), peak.typical.get(pair % peak.typical.size()));
                long[] keys = Peak.keys(state);
                pinned.add(keys[state.tree.root()]);
                Arrays.stream(state.placement.nodes).forEach(node -> pinned.add(keys[node]));
                states.add(state);
            }
            for (LongPredicate differs : List.<LongPredicate>of(
                    telling::contains, clade -> Math.abs(first.frequency(clade) - second.frequency(clade)) > ALONG)) {
                List<Region> regions = Region.between(states.get(0), states.get(1)).stream()
                        .filter(region -> LongStream.concat(region.clades(0), region.clades(1))
                                .anyMatch(differs))
                        .toList();
                new Jump(List.of(first, second), regions, true, pinned).addWithParts(jumps);
            }
        }
        return List.copyOf(jumps.values());
    }

    private void addWithParts(Map<List<Long>, Move> byRegions) {
        byRegions.putIfAbsent(regions.stream().map(Region::key).sorted().toList(), this);
        regions.stream()
                .filter(region -> regions.size() > 1)
                .forEach(region ->
                        byRegions.putIfAbsent(List.of(region.key()), new Jump(peaks, List.of(region), false, pinned)));
    }

    @Override
    public double apply(ChainState state, double step, RandomGenerator random) {
        // Between peaks that are each other's images every jump is accepted, and an even number would always lead back.
        if (random.nextInt(4) == 0) {
            return SKIP;
        }
        MutableTree tree = state.tree;
        int hanging = tree.left[tree.root()];
        long[] keys = Peak.keys(state);
        Map<Long, Integer> nodes = new HashMap<>();
        IntStream.range(0, keys.length).forEach(node -> nodes.put(keys[node], node));
        IntPredicate isOn = side ->
                regions.stream().flatMapToLong(region -> region.clades(side)).allMatch(nodes::containsKey);
        // No tree has both resolutions of a region, so with one the direction needs no coin.
        int from = regions.isEmpty() ? random.nextInt(2) : isOn.test(0) ? 0 : 1;
        if (!isOn.test(from)) {
            return SKIP;
        }
        Set<Long> carried = regions.stream()
                .flatMapToLong(region -> region.clades(from))
                .boxed()
                .collect(Collectors.toSet());
        double[] oldAges = state.ages.clone();
        int[] oldParents = tree.parent.clone();
        double[][] oldExpected = IntStream.range(0, state.isRelaxed() ? state.logLengths.length : 0)
                .mapToObj(clock -> IntStream.range(0, keys.length)
                        .mapToDouble(node -> Peak.logExpectedLength(state, clock, node))
                        .toArray())
                .toArray(double[][]::new);
        long[] newKeys = resolve(tree, keys, nodes, from);
        IntFunction<Peak.@Nullable Node> before = node ->
                whole || carried.contains(keys[node]) ? peaks.get(from).nodes.get(keys[node]) : null;
        IntFunction<Peak.@Nullable Node> after =
                node -> peaks.get(1 - from).nodes.get(newKeys[node]);
        double logJacobian = 0;
        for (int i = keys.length - 1; i >= 0 && state.model.isDated(); i--) {
            int node = tree.order[i];
            if (!tree.isTip(node) && state.placement.owners[node] == node) {
                logJacobian += pinned.contains(keys[node]) || pinned.contains(newKeys[node])
                        ? carryAge(state, node, before.apply(node), after.apply(node))
                        : carryPlace(
                                state,
                                node,
                                oldAges[node],
                                oldAges[oldParents[node]],
                                before.apply(node),
                                after.apply(node));
            }
        }
        for (int i = 0; whole && i < state.coordinates.length; i++) {
            Moments source = peaks.get(from).coordinates[i];
            state.setCoordinate(i, source.carry(state.coordinates[i], peaks.get(1 - from).coordinates[i]));
            logJacobian += Math.log(source.stretch(peaks.get(1 - from).coordinates[i]));
        }
        if (!state.deriveParameters() || !state.deriveDurations(false)) {
            return REJECT;
        }
        for (int node = 0; node < keys.length && state.hasFreeLengths(); node++) {
            logJacobian += carryBranch(state, node, oldExpected, before.apply(node), after.apply(node));
        }
        if (!state.model.isDated()) {
            Rooting.hangFrom(state, hanging);
        }
        state.changes.focus = -1;
        return logJacobian;
    }

    /** Gives the regions' nodes, in their order, the clades of the other resolution, and returns every node's new key. */
    private long[] resolve(MutableTree tree, long[] keys, Map<Long, Integer> nodes, int from) {
        long[] newKeys = keys.clone();
        Map<Long, Integer> renamed = new HashMap<>(nodes);
        for (Region region : regions) {
            List<long[]> forks = region.resolutions().get(1 - from);
            for (int i = 0; i < forks.size(); i++) {
                int node =
                        requireNonNull(nodes.get(region.resolutions().get(from).get(i)[0]));
                newKeys[node] = forks.get(i)[0];
                renamed.put(newKeys[node], node);
            }
            forks.forEach(fork -> tree.adopt(
                    requireNonNull(renamed.get(fork[0])),
                    requireNonNull(renamed.get(fork[1])),
                    requireNonNull(renamed.get(fork[2]))));
        }
        tree.reorder();
        return newKeys;
    }

    /** Each peak measures a branch by its length or by its rate, whichever it holds more tightly. */
    private static double carryBranch(
            ChainState state,
            int branch,
            double[][] oldExpected,
            Peak.@Nullable Node before,
            Peak.@Nullable Node after) {
        double logJacobian = 0;
        for (int clock = 0;
                before != null && after != null && state.hasLength(branch) && clock < state.logLengths.length;
                clock++) {
            double measure =
                    state.logLengths[clock][branch] - (before.isByRate(clock) ? oldExpected[clock][branch] : 0);
            state.setLogLength(
                    clock,
                    branch,
                    before.branch(clock).carry(measure, after.branch(clock))
                            + (after.isByRate(clock) ? Peak.logExpectedLength(state, clock, branch) : 0));
            logJacobian += Math.log(before.branch(clock).stretch(after.branch(clock)));
        }
        return logJacobian;
    }

    private static double carryAge(ChainState state, int node, Peak.@Nullable Node before, Peak.@Nullable Node after) {
        if (before == null || after == null) {
            return 0;
        }
        double logAge = Math.log(state.ages[node]);
        double carried = before.logAge().carry(logAge, after.logAge());
        state.setAge(node, Math.exp(carried));
        return carried - logAge + Math.log(before.logAge().stretch(after.logAge()));
    }

    /** With the place u = ln(t/(T - t)) below a parent at T, dt/du = t (1 - t/T). */
    private static double carryPlace(
            ChainState state,
            int node,
            double age,
            double parentAge,
            Peak.@Nullable Node before,
            Peak.@Nullable Node after) {
        double place = Math.log(age / (parentAge - age));
        double logJacobian = -Math.log(age * (1 - age / parentAge));
        if (before != null && after != null) {
            place = before.place().carry(place, after.place());
            logJacobian += Math.log(before.place().stretch(after.place()));
        }
        double share = 1 / (1 + Math.exp(-place));
        state.setAge(node, share * state.ages[state.tree.parent[node]]);
        return logJacobian + Math.log(state.ages[node] * (1 - share));
    }
}
