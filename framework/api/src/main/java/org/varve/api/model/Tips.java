package org.varve.api.model;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.varve.phylo.Affinity;
import org.varve.phylo.Constraint;
import org.varve.phylo.FossilTrees;
import org.varve.phylo.OrderedTrees;
import org.varve.phylo.PermittedTrees;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;

/**
 * A model's table of tips. A taxon without a row is living.
 *
 * @param backbone the taxa that delimit the clades of affinities: those of the given tree or, without one, the living
 *     taxa that have no affinity. It is empty if there are no rows.
 * @param fixedBackbone whether those taxa have one topology, that of the model's example
 */
public record Tips(List<Tip> rows, BitSet backbone, boolean fixedBackbone) {
    public static final Tips NONE = new Tips(List.of(), new BitSet(), false);

    public boolean isEmpty() {
        return rows.isEmpty();
    }

    /** The rows of the taxa that are not of today. */
    public List<Tip> fossils() {
        return rows.stream().filter(tip -> !tip.isLiving()).toList();
    }

    /** The taxa of today, among so many. */
    public BitSet living(int taxa) {
        BitSet living = new BitSet();
        living.set(0, taxa);
        fossils().forEach(tip -> living.clear(tip.taxon()));
        return living;
    }

    public List<Affinity> affinities() {
        return rows.stream().flatMap(tip -> tip.affinity().stream()).toList();
    }

    /** The fossils that share an age: those of each site, and every other one alone. */
    public List<List<Tip>> sites() {
        return List.copyOf(fossils().stream()
                .collect(Collectors.groupingBy(
                        tip -> tip.site().isEmpty() ? tip.taxon() : tip.site(),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values());
    }

    /** The search for trees on which these tips, a constraint and the calibrations' bounds can all hold. */
    FossilTrees trees(Constraint constraint, Taxa taxa, List<PermittedTrees.Bound> bounds) {
        double[] minima = new double[taxa.size()];
        rows.forEach(tip -> minima[tip.taxon()] = tip.range().min());
        return new FossilTrees(constraint, taxa, bounds, minima, backbone, affinities());
    }

    /** A random one of the {@link #trees} on which each pair's first node can be the older. */
    Optional<Topology> find(
            Constraint constraint,
            Taxa taxa,
            List<PermittedTrees.Bound> bounds,
            List<OrderedTrees.Pair> pairs,
            RandomGenerator random) {
        if (pairs.isEmpty()) {
            return trees(constraint, taxa, bounds).find(random);
        }
        List<PermittedTrees.Bound> all = new ArrayList<>(bounds);
        BitSet floating = new BitSet();
        floating.set(0, taxa.size());
        floating.andNot(backbone());
        for (Tip fossil : fossils()) {
            BitSet alone = new BitSet();
            alone.set(fossil.taxon());
            all.add(new PermittedTrees.Bound(alone, true, fossil.range().min(), Double.POSITIVE_INFINITY));
        }
        return new OrderedTrees(
                        constraint,
                        taxa,
                        all,
                        pairs,
                        floating,
                        (obeyed, stream) -> trees(obeyed, taxa, bounds).find(stream))
                .find(random);
    }
}
