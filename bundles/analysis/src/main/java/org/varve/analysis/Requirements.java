package org.varve.analysis;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.varve.api.Location;
import org.varve.api.model.RelativeAge;
import org.varve.domain.ConstraintParser;
import org.varve.phylo.Constraint;
import org.varve.phylo.ConstraintMatcher;
import org.varve.phylo.IndexedTree;
import org.varve.phylo.OrderedTrees;
import org.varve.phylo.PermittedTrees;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;
import org.varve.text.Spelling;

/** All that an analysis asks of its topologies, with where each demand was written. */
final class Requirements {
    /** The search for an example does not depend on a run's seed, so that an analysis is valid or not for every run. */
    static final long SEED = 1;

    record Demand(Constraint constraint, String source, Location location, boolean stated) {}

    private final List<Demand> demands = new ArrayList<>();

    void add(Constraint constraint, String source, Location location) {
        demands.add(new Demand(constraint, source, location, true));
    }

    /** A clade that a calibration or a tree implies. */
    void addImplied(BitSet members, Taxa taxa, String source, Location location) {
        addImplied(members, new BitSet(), taxa, source, location);
    }

    void addImplied(BitSet members, BitSet floating, Taxa taxa, String source, Location location) {
        if (members.cardinality() > 1 && members.cardinality() + floating.cardinality() < taxa.size()) {
            addImplied(ConstraintParser.clade(members, floating, taxa), source, location);
        }
    }

    /** Many fossils may imply one clade, which counts once. */
    void addImplied(Constraint constraint, String source, Location location) {
        if (demands.stream().noneMatch(demand -> demand.constraint.equals(constraint))) {
            demands.add(new Demand(constraint, source, location, false));
        }
    }

    List<Demand> demands() {
        return List.copyOf(demands);
    }

    Constraint all() {
        return joined(demands);
    }

    /** Those under the key {@code constraints}. */
    Constraint stated() {
        return joined(demands.stream().filter(Demand::stated).toList());
    }

    static Constraint joined(List<Demand> some) {
        return new Constraint.All(some.stream().map(Demand::constraint).toList());
    }

    /** Refuses a fixed topology that breaks a demand. */
    void check(Topology topology, boolean rooted, Location tree) {
        for (Demand demand : demands) {
            if (!new ConstraintMatcher(demand.constraint, topology.tips(), rooted)
                    .matches(IndexedTree.of(topology, new double[topology.nodes()]))) {
                throw demand.location.error(
                        "The tree (" + tree.file() + ") breaks " + demand.source + ".",
                        "Correct one of them, or remove the tree to infer the topology.");
            }
        }
    }

    /**
     * A permitted topology, or an error that names the demands in conflict. If none fits the bounds, it is one that does
     * not, on which the conflicting calibrations can then be named.
     */
    Topology example(Taxa taxa, boolean rooted, List<PermittedTrees.Bound> bounds) {
        BiFunction<List<Demand>, List<PermittedTrees.Bound>, Optional<Topology>> search =
                (some, ages) -> PermittedTrees.find(joined(some), taxa, rooted, ages, new SplittableRandom(SEED));
        return search.apply(demands, bounds)
                .or(() -> search.apply(demands, List.of()))
                .orElseThrow(() -> {
                    for (int later = 1; later < demands.size(); later++) {
                        for (Demand earlier : demands.subList(0, later)) {
                            refuseCrossing(earlier, demands.get(later), taxa, rooted);
                        }
                    }
                    // Every demand that the conflict can do without is dropped.
                    List<Demand> core = new ArrayList<>(demands);
                    for (Demand demand : demands) {
                        List<Demand> others = core.stream()
                                .filter(other -> !other.equals(demand))
                                .toList();
                        if (search.apply(others, List.of()).isEmpty()) {
                            core.retainAll(others);
                        }
                    }
                    return core.get(core.size() - 1)
                            .location
                            .error(
                                    "No " + (rooted ? "rooted" : "unrooted") + " tree was found that obeys "
                                            + core.stream()
                                                    .map(Demand::source)
                                                    .collect(Collectors.joining(" together with "))
                                            + ".",
                                    core.size() == 1 ? "Correct or remove it." : "Correct or remove one of them.");
                });
    }

    /** A rooted example on which the relative ages can hold or, failing that, one on which their conflict can be named. */
    Topology ordered(Taxa taxa, List<PermittedTrees.Bound> bounds, List<RelativeAge> relativeAges) {
        Topology any = example(taxa, true, bounds);
        OrderedTrees search = new OrderedTrees(
                all(),
                taxa,
                bounds,
                relativeAges.stream().map(RelativeAge::pair).toList());
        return relativeAges.isEmpty()
                ? any
                : search.find(new SplittableRandom(SEED))
                        .or(() -> search.withClades(1, new SplittableRandom(SEED)))
                        .orElse(any);
    }

    private static void refuseCrossing(Demand first, Demand second, Taxa taxa, boolean rooted) {
        if (first.constraint instanceof Constraint.Clade one && second.constraint instanceof Constraint.Clade other) {
            BiFunction<BitSet, BitSet, List<String>> common = (some, more) ->
                    some.stream().filter(more::get).mapToObj(taxa::name).toList();
            List<String> shared = common.apply(one.members(), other.members());
            List<String> firstOnly = common.apply(one.members(), other.outsiders(taxa.size()));
            List<String> secondOnly = common.apply(other.members(), one.outsiders(taxa.size()));
            if (!shared.isEmpty()
                    && !firstOnly.isEmpty()
                    && !secondOnly.isEmpty()
                    && (rooted || one.outsiders(taxa.size()).intersects(other.outsiders(taxa.size())))) {
                throw second.location.error(
                        "No tree has both " + first.source
                                + (first.location.equals(second.location) ? "" : " (" + first.location + ")") + " and "
                                + second.source + " as clades: they share " + Spelling.list(shared)
                                + ", but only the first has " + Spelling.list(firstOnly) + ", and only the second has "
                                + Spelling.list(secondOnly) + ".",
                        "Clades that share a taxon must nest. Correct one of them, or let the doubtful taxa float: clade(..., floating=...).");
            }
        }
    }
}
