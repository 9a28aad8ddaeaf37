package org.varve.inference.peaks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.varve.inference.chain.Recipe;
import org.varve.inference.moves.Efforts;
import org.varve.inference.moves.KnownClades;
import org.varve.inference.moves.Likenesses;
import org.varve.inference.moves.Operator;
import org.varve.inference.moves.Probes;
import org.varve.inference.moves.Rooting;
import org.varve.inference.moves.SlowClades;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Position;

/** Finds the clades and parameters that mix slowly, from how far the scouts' means lie apart. See "Efforts" in docs/methods.md. */
final class SlowParts {
    private static final int FEWEST_SCOUTS = 6;

    /** The autocorrelation time, in passes, that the likelihood has anyway. */
    private static final double USUAL_TIME = 4;

    /** Parameters are many, and their moves cheap beside a tour. */
    private static final double USUAL_TIME_OF_PARAMETER = 3;

    private static final double MOST_EFFORT = 5;
    private static final double LEAST_EFFORT = 0.6;

    /** A clade may turn out to be in doubt between this probability and 1 minus it. */
    private static final double DOUBTFUL = 0.03;

    /** The tries that show which coordinates a move changes. */
    private static final int PROBES = 8;

    /** A clade's taxa, and its frequency with each scout. */
    private record Clade(long key, BitSet taxa, double[] frequencies) {
        double probability() {
            return Arrays.stream(frequencies).average().orElseThrow();
        }
    }

    private final Recipe recipe;
    private final List<Peak> scouts;
    private final ChainState state;

    private SlowParts(Recipe recipe, List<Peak> scouts) {
        this.recipe = recipe;
        this.scouts = scouts;
        state = new ChainState(recipe.model(), recipe.space(), scouts.get(0).last());
    }

    /** From scouts that started apart, and recorded equally many passes. */
    static Efforts of(Recipe recipe, List<Peak> scouts) {
        if (recipe.isCheap()) {
            return Efforts.EVEN;
        }
        SlowParts parts = new SlowParts(recipe, scouts);
        List<Position> positions =
                scouts.stream().flatMap(scout -> scout.positions.stream()).toList();
        KnownClades known = KnownClades.of(parts.state, positions);
        return scouts.size() < FEWEST_SCOUTS
                ? Efforts.EVEN.withKnown(known)
                : new Efforts(parts.ofMoves(), parts.ofClades(), Likenesses.ofEdges(parts.state, positions), known);
    }

    /** The autocorrelation time of a first-order process whose stretches have these means, and this variance about them. It is right within a tenth. */
    static double time(double[] means, double within, int length) {
        double between = Math.pow(Moments.of(means).sd(), 2);
        double share = between / (between + within);
        return between > 0 ? length * share / Math.pow(1 - share, 0.75) : 0;
    }

    private int length() {
        return scouts.get(0).positions.size();
    }

    private double timeOf(int coordinate) {
        return time(
                scouts.stream()
                        .mapToDouble(scout -> scout.coordinates[coordinate].mean)
                        .toArray(),
                scouts.stream()
                                .mapToDouble(scout -> Math.pow(scout.coordinates[coordinate].sd(), 2))
                                .average()
                                .orElseThrow()
                        * (length() - 1)
                        / length(),
                length());
    }

    private double timeOf(Clade clade) {
        return time(
                clade.frequencies,
                Arrays.stream(clade.frequencies)
                        .map(share -> share * (1 - share))
                        .average()
                        .orElseThrow(),
                length());
    }

    /** A move of substitution parameters follows the mean time of the coordinates that it changes. */
    private Map<String, Double> ofMoves() {
        double[] times = IntStream.range(0, state.coordinates.length)
                .mapToDouble(this::timeOf)
                .toArray();
        double[] before = state.coordinates.clone();

        Map<String, Double> efforts = new LinkedHashMap<>();
        for (Operator operator : recipe.operators(state, true)) {
            Moments effort = new Moments();
            if (operator.role().isOfSubstitution()) {
                Probes.of(
                        operator.move(),
                        state,
                        PROBES,
                        () -> IntStream.range(0, before.length)
                                .filter(coordinate ->
                                        Math.abs(state.coordinates[coordinate] - before[coordinate]) > 1e-6)
                                .forEach(coordinate -> effort.add(
                                        Math.min(MOST_EFFORT, times[coordinate] / USUAL_TIME_OF_PARAMETER))));
            }
            if (effort.count > 0) {
                efforts.put(operator.id(), Math.max(LEAST_EFFORT, effort.mean));
            }
        }
        return efforts;
    }

    private Map<Long, Double> ofClades() {
        return SlowClades.efforts(
                census().stream()
                        .filter(clade -> clade.probability() < 1)
                        .map(clade -> new SlowClades.Clade(
                                clade.key,
                                clade.taxa,
                                Math.abs(clade.probability() - 0.5) < 0.5 - DOUBTFUL ? timeOf(clade) : 0))
                        .toList(),
                USUAL_TIME,
                MOST_EFFORT,
                this::meanEffort);
    }

    private List<Clade> census() {
        Map<Long, Clade> clades = new LinkedHashMap<>();
        for (int scout = 0; scout < scouts.size(); scout++) {
            for (Position position : scouts.get(scout).positions) {
                state.moveTo(position);
                if (!state.model.isDated()) {
                    Rooting.hangFrom(state, 0);
                }
                long[] keys = Efforts.keys(state);
                for (int node = state.tree.tips; node < keys.length; node++) {
                    if (state.tips.any && (keys[state.tree.left[node]] == 0 || keys[state.tree.right[node]] == 0)) {
                        continue;
                    }
                    int top = node;
                    clades.computeIfAbsent(
                                    keys[node],
                                    key -> new Clade(key, state.livingBelow(top), new double[scouts.size()]))
                            .frequencies[scout]++;
                }
            }
        }
        clades.values()
                .forEach(clade -> Arrays.setAll(clade.frequencies, scout -> clade.frequencies[scout] / length()));
        return new ArrayList<>(clades.values());
    }

    private double meanEffort(Efforts efforts) {
        Moments effort = new Moments();
        for (Peak scout : scouts) {
            state.moveTo(scout.last());
            effort.add(efforts.mean(state));
        }
        return effort.mean;
    }
}
