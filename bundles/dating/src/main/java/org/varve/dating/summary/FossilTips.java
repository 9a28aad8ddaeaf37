package org.varve.dating.summary;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.varve.api.Parallel;
import org.varve.api.model.Model;
import org.varve.api.model.Tip;
import org.varve.api.sampling.Draw;
import org.varve.phylo.CladeKeys;
import org.varve.phylo.Pruning;
import org.varve.phylo.Topology;
import org.varve.statistics.Mixing;

/** What a run's draws say of each tip with an age: how old it is, whether it is an ancestor, and where it attaches. */
public final class FossilTips {
    /** A fossil wanders if no one place has this probability. */
    static final double SETTLED = 0.5;

    private static final double LISTED = 0.01;

    /** Whether a fossil is an ancestor, or is at its likeliest place, is judged while it is in doubt: between this and 1 minus it. */
    private static final double DOUBTFUL = 0.05;

    /**
     * A branch that a fossil joins.
     *
     * @param taxa the living taxa below it or, in a tree with fewer than two, all the fossil's sister group
     * @param ancestor the probability that it joins this branch, and is a sampled ancestor
     */
    public record Place(BitSet taxa, double probability, double ancestor) {}

    /**
     * One fossil.
     *
     * @param places the likeliest first
     * @param mixing the worst of its figures that are uncertain; an infinite ESS if none is
     */
    public record Fossil(Tip tip, String name, Estimate age, double ancestor, List<Place> places, Mixing mixing) {
        public boolean wanders() {
            return places.isEmpty() || places.get(0).probability < SETTLED;
        }
    }

    public final List<Fossil> all;

    /** Whether a model's tips with ages are those of a process with fossils. */
    public static boolean areFossils(Model model) {
        return !model.tipTable().fossils().isEmpty()
                && model.chronology().treePrior().hasSampledAncestors();
    }

    FossilTips(Draws draws) {
        Model model = draws.layout.model;
        List<Tip> tips = model.tipTable().fossils();
        int chains = draws.chains().size();
        int length = draws.count() / chains;
        double[][][] ages = new double[tips.size()][chains][length];
        BitSet[] ancestral = Stream.generate(BitSet::new).limit(tips.size()).toArray(BitSet[]::new);
        int[][] places = new int[tips.size()][draws.count()];
        Joins branches = new Joins(model, draws.living().map(living -> living.pruning));
        for (int number = 0; number < draws.count() && !tips.isEmpty(); number++) {
            Draw draw = draws.draws().get(number / length).get(number % length);
            IntUnaryOperator placeOf = branches.in(draw.topology());
            for (int k = 0; k < tips.size(); k++) {
                int taxon = tips.get(k).taxon();
                ages[k][number / length][number % length] = draw.ages()[taxon];
                ancestral[k].set(number, draw.isSampledAncestor(taxon));
                places[k][number] = placeOf.applyAsInt(taxon);
            }
        }
        all = Parallel.map(
                tips.size(),
                50L * tips.size() * draws.count(),
                k -> fossil(tips.get(k), model, ages[k], ancestral[k], places[k], branches.taxa));
    }

    /** Numbers the branches that fossils join, by the taxa below them. */
    private static final class Joins {
        final List<BitSet> taxa = new ArrayList<>();

        private final Map<Long, Integer> numbers = new HashMap<>();
        private final Optional<Pruning> toLiving;
        private final BitSet counted;

        Joins(Model model, Optional<Pruning> toLiving) {
            this.toLiving = toLiving;
            counted = toLiving.isPresent()
                    ? model.tipTable().living(model.tips())
                    : model.topology().clade(model.topology().root());
        }

        IntUnaryOperator in(Topology tree) {
            long[] keys = new long[tree.nodes()];
            for (int node = 0; node < keys.length; node++) {
                keys[node] = !tree.isTip(node)
                        ? keys[tree.left(node)] + keys[tree.right(node)]
                        : counted.get(node) ? CladeKeys.of(node) : 0;
            }
            Optional<Pruning.Pruned> pruned = toLiving.map(pruning -> pruning.of(tree));
            return tip -> {
                int below = pruned.map(living -> living.nodes()[living.branches()[tip]])
                        .orElseGet(() -> tree.left(tree.parent(tip)) + tree.right(tree.parent(tip)) - tip);
                return numbers.computeIfAbsent(keys[below], key -> {
                    taxa.add(tree.clade(below));
                    taxa.get(taxa.size() - 1).and(counted);
                    return taxa.size() - 1;
                });
            };
        }
    }

    private static Fossil fossil(
            Tip tip, Model model, double[][] ages, BitSet ancestral, int[] places, List<BitSet> taxa) {
        Map<Integer, int[]> counts = new TreeMap<>();
        for (int number = 0; number < places.length; number++) {
            int[] count = counts.computeIfAbsent(places[number], key -> new int[2]);
            count[0]++;
            count[1] += ancestral.get(number) ? 1 : 0;
        }
        List<Map.Entry<Integer, int[]>> likeliest = counts.entrySet().stream()
                .sorted(Comparator.comparingInt(entry -> -entry.getValue()[0]))
                .toList();
        double known = tip.range().min();
        Estimate age = tip.range().isPoint()
                ? new Estimate(known, 0, known, tip.range(), new Mixing(places.length, 1))
                : Estimate.of(ages);
        List<Mixing> mixings = Stream.concat(
                        Stream.of(age.mixing()).filter(any -> !tip.range().isPoint()),
                        Stream.<IntPredicate>of(
                                        ancestral::get,
                                        number -> places[number]
                                                == likeliest.get(0).getKey())
                                .map(test -> indicator(test, ages.length, ages[0].length))
                                .flatMap(Optional::stream))
                .toList();
        return new Fossil(
                tip,
                model.taxa().name(tip.taxon()),
                age,
                (double) ancestral.cardinality() / places.length,
                likeliest.stream()
                        .map(entry -> new Place(
                                taxa.get(entry.getKey()),
                                (double) entry.getValue()[0] / places.length,
                                (double) entry.getValue()[1] / places.length))
                        .filter(place -> place.probability >= LISTED)
                        .toList(),
                new Mixing(
                        mixings.stream().mapToDouble(Mixing::ess).min().orElse(Double.POSITIVE_INFINITY),
                        mixings.stream().mapToDouble(Mixing::rhat).max().orElse(1)));
    }

    private static Optional<Mixing> indicator(IntPredicate test, int chains, int length) {
        double[][] series = new double[chains][length];
        double share = 0;
        for (int number = 0; number < chains * length; number++) {
            series[number / length][number % length] = test.test(number) ? 1 : 0;
            share += series[number / length][number % length] / (chains * length);
        }
        return Math.abs(share - 0.5) < 0.5 - DOUBTFUL ? Optional.of(Mixing.ofValues(series)) : Optional.empty();
    }
}
