package org.varve.inference.peaks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.sampling.Snapshot;
import org.varve.inference.chain.Recipe;
import org.varve.inference.moves.Rooting;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Position;
import org.varve.phylo.CladeKeys;

/** Where one scout settled: its last positions, and their means and spreads, clade by clade. */
final class Peak {

    /** A clade that the scout had this often is part of what the peak is. */
    private static final double FIRM = 0.9;

    /** A peak that is e^7 times lighter than another holds under a thousandth of the posterior. */
    private static final double NEGLIGIBLE = 7;

    private static final int MOST_TYPICAL = 12;

    /** One node's quantities. Its place is the log odds of its age over its parent's, and its rates are relative to their clocks' means. */
    record Node(Moments logAge, Moments place, Moments[] logLengths, Moments[] logRates) {
        /** Whether the clock holds the branch more tightly than the sequences do. */
        boolean isByRate(int clock) {
            return logRates[clock].count > 1 && logRates[clock].sd() < logLengths[clock].sd();
        }

        Moments branch(int clock) {
            return isByRate(clock) ? logRates[clock] : logLengths[clock];
        }
    }

    /** A branch's log length at its clock's mean rate. */
    static double logExpectedLength(ChainState state, int clock, int branch) {
        return state.logRate(clock, state.tree.root()) + state.logDurations[branch];
    }

    final List<Position> positions;
    final Moments logDensity;
    final Moments logLikelihood;
    final Map<Long, Node> nodes = new LinkedHashMap<>();
    final Moments[] coordinates;

    /** The {@link Landmarks}, each at every position. */
    final double[][] landmarks;

    /** A few positions with different topologies, those whose clades were the most frequent first. */
    final List<Position> typical;

    private final Recipe recipe;
    private final double[][] terms;

    /** For each clade, the positions that have it. */
    private final Map<Long, BitSet> presence = new HashMap<>();

    /** {@code terms} are the log densities and the log likelihoods at the positions. */
    Peak(Recipe recipe, List<Position> positions, double[][] terms) {
        this.recipe = recipe;
        this.positions = positions;
        this.terms = terms;
        logDensity = Moments.of(terms[0]);
        logLikelihood = Moments.of(terms[1]);
        coordinates = Moments.several(recipe.space().coordinateCount());
        Landmarks marks = new Landmarks(recipe.model());
        landmarks = new double[marks.count()][positions.size()];
        ChainState state = new ChainState(recipe.model(), recipe.space(), positions.get(0));
        List<long[]> clades = new ArrayList<>();
        for (Position position : positions) {
            state.moveTo(position);
            double[] here = marks.of(state.ofAllTaxa(state.draw(0, 0, 0)));
            IntStream.range(0, here.length).forEach(mark -> landmarks[mark][clades.size()] = here[mark]);
            long[] keys = keys(state);
            Arrays.stream(keys)
                    .forEach(key ->
                            presence.computeIfAbsent(key, clade -> new BitSet()).set(clades.size()));
            clades.add(keys);
            add(state, keys);
        }
        Set<Long> shapes = new HashSet<>();
        typical = IntStream.range(0, clades.size())
                .boxed()
                .sorted(Comparator.comparingDouble(i -> -Arrays.stream(clades.get(i))
                        .filter(key -> key != 0)
                        .mapToDouble(key -> Math.log(frequency(key)))
                        .sum()))
                .toList()
                .stream()
                .filter(i -> shapes.add(
                        Arrays.stream(clades.get(i)).map(CladeKeys::scramble).sum()))
                .limit(MOST_TYPICAL)
                .map(positions::get)
                .toList();
    }

    /** Each node's key. An unrooted tree is first hung from its first tip, so that a split has one key. A fossil's nodes have 0. */
    static long[] keys(ChainState state) {
        if (!state.model.isDated()) {
            Rooting.hangFrom(state, 0);
        }
        return state.tips.any ? LivingClades.keys(state) : state.tree.cladeKeys();
    }

    private void add(ChainState state, long[] keys) {
        for (int node = 0; node < keys.length; node++) {
            if (keys[node] == 0) {
                continue;
            }
            Node own = nodes.computeIfAbsent(
                    keys[node],
                    key -> new Node(
                            new Moments(),
                            new Moments(),
                            Moments.several(state.logLengths.length),
                            Moments.several(state.logLengths.length)));
            own.logAge.add(state.ages[node] > 0 ? Math.log(state.ages[node]) : 0);
            if (state.ages[node] > 0 && node != state.tree.root()) {
                own.place.add(Math.log(state.ages[node] / state.duration(node)));
            }
            for (int clock = 0;
                    clock < own.logLengths.length && state.hasFreeLengths() && state.hasLength(node) && !state.tips.any;
                    clock++) {
                own.logLengths[clock].add(state.logLengths[clock][node]);
                if (state.isRelaxed()) {
                    own.logRates[clock].add(state.logLengths[clock][node] - logExpectedLength(state, clock, node));
                }
            }
        }
        IntStream.range(0, coordinates.length).forEach(i -> coordinates[i].add(state.coordinates[i]));
    }

    Position last() {
        return positions.get(positions.size() - 1);
    }

    double frequency(long clade) {
        Node node = nodes.get(clade);
        return node == null ? 0 : (double) node.logAge.count / positions.size();
    }

    Stream<Long> firmClades() {
        return nodes.keySet().stream().filter(clade -> frequency(clade) >= FIRM);
    }

    /** Its firm clades that the other never had. */
    Set<Long> cladesBeyond(Peak other) {
        return firmClades()
                .filter(clade -> other.frequency(clade) == 0)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** The number of separate stretches in which the scout had a clade. */
    long visits(long clade) {
        BitSet had = presence.getOrDefault(clade, new BitSet());
        return had.stream().filter(i -> !had.get(i + 1)).count();
    }

    boolean has(int position, long clade) {
        return presence.containsKey(clade) && presence.get(clade).get(position);
    }

    /** The record of only these positions. */
    Peak cutTo(int[] rest) {
        return new Peak(
                recipe,
                Arrays.stream(rest).mapToObj(positions::get).toList(),
                Arrays.stream(terms)
                        .map(series ->
                                Arrays.stream(rest).mapToDouble(i -> series[i]).toArray())
                        .toArray(double[][]::new));
    }

    /** Whether the density has stopped rising, and the scout has not gone from one peak of ages to another. */
    boolean isSettled() {
        int half = terms[0].length / 2;
        Moments later = Moments.of(Arrays.copyOfRange(terms[0], half, terms[0].length));
        return later.mean - Moments.of(Arrays.copyOf(terms[0], half)).mean < 1 + 1.5 * later.sd()
                && Arrays.stream(landmarks).noneMatch(Gaps::isBroken);
    }

    /** Whether this scout shows that two peaks of ages are the ends of one ridge. */
    boolean joins(Peak first, Peak second) {
        return first.cladesBeyond(second).isEmpty()
                && second.cladesBeyond(first).isEmpty()
                && IntStream.range(0, landmarks.length)
                        .allMatch(
                                mark -> Gaps.isFilled(first.landmarks[mark], second.landmarks[mark], landmarks[mark]));
    }

    /** Whether its usual density is not below the range of the other's. */
    boolean isAsHighAs(Peak other) {
        return logDensity.mean > other.logDensity.mean - 2 * other.logDensity.sd();
    }

    /** How far apart the two scouts kept on one landmark. */
    double gap(Peak other, int mark) {
        return Gaps.between(landmarks[mark], other.landmarks[mark]);
    }

    /**
     * Whether it is so much lighter than the other that it cannot matter. A peak's log weight is about its mean log density
     * plus the logs of its widths, and the margin allows for the error of both.
     */
    boolean isNegligibleBeside(Peak other) {
        double logOdds = other.logDensity.mean - logDensity.mean + logWidening(coordinates, other.coordinates);
        for (Map.Entry<Long, Node> entry : nodes.entrySet()) {
            Node theirs = other.nodes.get(entry.getKey());
            if (theirs != null) {
                // The density is in ages, so a width in their logs grows with the age.
                logOdds += theirs.logAge.mean
                        - entry.getValue().logAge.mean
                        + Math.log(entry.getValue().logAge.widening(theirs.logAge))
                        + IntStream.range(0, theirs.logLengths.length)
                                .mapToDouble(clock ->
                                        Math.log(entry.getValue().branch(clock).widening(theirs.branch(clock))))
                                .sum();
            }
        }
        logOdds += other.logAgesBeyond(this) - logAgesBeyond(other);
        return logOdds > NEGLIGIBLE + other.logDensity.sd() * Math.sqrt(200.0 / positions.size());
    }

    private double logAgesBeyond(Peak other) {
        // Each tree has as many nodes, so every clade counts by how often it was there.
        return nodes.entrySet().stream()
                .mapToDouble(entry -> entry.getValue().logAge.mean
                        * (frequency(entry.getKey()) - (other.nodes.containsKey(entry.getKey()) ? 1 : 0)))
                .sum();
    }

    private static double logWidening(Moments[] from, Moments[] to) {
        return IntStream.range(0, from.length)
                .mapToDouble(i -> Math.log(from[i].widening(to[i])))
                .sum();
    }

    void save(String prefix, Map<String, double[]> arrays) {
        arrays.put(prefix + "log densities", terms[0]);
        arrays.put(prefix + "log likelihoods", terms[1]);
        IntStream.range(0, positions.size()).forEach(i -> positions.get(i).save(prefix + i + " ", arrays));
    }

    static Optional<Peak> load(Recipe recipe, String prefix, Snapshot snapshot) {
        return Optional.ofNullable(snapshot.arrays().get(prefix + "log densities"))
                .map(densities -> new Peak(
                        recipe,
                        IntStream.range(0, densities.length)
                                .mapToObj(i -> Position.load(prefix + i + " ", snapshot))
                                .toList(),
                        new double[][] {densities, snapshot.get(prefix + "log likelihoods")}));
    }
}
