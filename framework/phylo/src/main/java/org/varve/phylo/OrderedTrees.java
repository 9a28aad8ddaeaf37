package org.varve.phylo;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds a random rooted tree on which some nodes can be older than others. In a random tree most common ancestors are the
 * root, so the search also tries trees in which the nodes' taxa are clades.
 */
public final class OrderedTrees {
    private static final int ATTEMPTS = 60;

    /** Two nodes, each by its taxa. Their own bounds are not used. */
    public record Pair(PermittedTrees.Bound older, PermittedTrees.Bound younger) {}

    private final Constraint constraint;
    private final Taxa taxa;
    private final List<PermittedTrees.Bound> bounds;
    private final List<Pair> pairs;
    private final BitSet floating;
    private final BiFunction<Constraint, RandomGenerator, Optional<Topology>> search;

    public OrderedTrees(Constraint constraint, Taxa taxa, List<PermittedTrees.Bound> bounds, List<Pair> pairs) {
        this(
                constraint,
                taxa,
                bounds,
                pairs,
                new BitSet(),
                (all, random) -> PermittedTrees.find(all, taxa, true, bounds, random));
    }

    /** Where trees are found in another way, such as with fossils, which then float in the clades that are tried. */
    public OrderedTrees(
            Constraint constraint,
            Taxa taxa,
            List<PermittedTrees.Bound> bounds,
            List<Pair> pairs,
            BitSet floating,
            BiFunction<Constraint, RandomGenerator, Optional<Topology>> search) {
        this.constraint = constraint;
        this.taxa = taxa;
        this.bounds = bounds;
        this.pairs = pairs;
        this.floating = floating;
        this.search = search;
    }

    private Constraint cladeOf(BitSet members) {
        BitSet free = (BitSet) floating.clone();
        free.andNot(members);
        return new Constraint.Clade(members, free, "");
    }

    /** Empty if no tree was found. One that is found can be given ages that obey the bounds and the pairs. */
    public Optional<Topology> find(RandomGenerator random) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Optional<Topology> tree = withClades(attempt == 0 ? 0 : attempt % 2 == 1 ? 1 : random.nextDouble(), random);
            if (tree.isEmpty() || canBeOrdered(tree.get())) {
                return tree;
            }
        }
        return Optional.empty();
    }

    /** A tree in which about this share of the pairs' nodes are clades, as far as the constraint and the bounds allow. */
    public Optional<Topology> withClades(double share, RandomGenerator random) {
        List<Constraint> wishes = new ArrayList<>();
        pairs.stream()
                .flatMap(pair -> Stream.of(pair.older.taxa(), pair.younger.taxa()))
                .distinct()
                .filter(members -> members.cardinality() < taxa.size() && random.nextDouble() < share)
                .forEach(members -> wishes.add(random.nextInt(wishes.size() + 1), cladeOf(members)));
        Optional<Topology> tree = search.apply(constraint.and(new Constraint.All(wishes)), random);
        if (tree.isPresent() || wishes.isEmpty()) {
            return tree;
        }
        Constraint granted = constraint;
        tree = search.apply(granted, random);
        for (int k = 0; k < wishes.size() && tree.isPresent(); k++) {
            Optional<Topology> closer = search.apply(granted.and(wishes.get(k)), random);
            if (closer.isPresent()) {
                granted = granted.and(wishes.get(k));
                tree = closer;
            }
        }
        return tree;
    }

    /** Raises each node to its least possible age. That ends within one pass for each pair, unless they form a cycle. */
    private boolean canBeOrdered(Topology tree) {
        int[] older = pairs.stream().mapToInt(pair -> node(tree, pair.older)).toArray();
        int[] younger =
                pairs.stream().mapToInt(pair -> node(tree, pair.younger)).toArray();
        if (IntStream.range(0, older.length).anyMatch(k -> older[k] < 0 || younger[k] < 0)) {
            return false;
        }
        double[] least = new double[tree.nodes()];
        bounds.forEach(bound -> raise(least, node(tree, bound), bound.min()));
        for (int pass = 0; pass <= pairs.size(); pass++) {
            for (int node = 0; node < tree.root(); node++) {
                raise(least, tree.parent(node), least[node]);
            }
            boolean raised = false;
            for (int k = 0; k < older.length; k++) {
                raised |= raise(least, older[k], least[younger[k]]);
            }
            if (!raised) {
                return bounds.stream().allMatch(bound -> least[node(tree, bound)] < bound.max());
            }
        }
        return false;
    }

    private static boolean raise(double[] least, int node, double above) {
        boolean low = least[node] <= above;
        least[node] = low ? Math.nextUp(above) : least[node];
        return low;
    }

    private static int node(Topology tree, PermittedTrees.Bound bound) {
        int crown = tree.commonAncestor(bound.taxa());
        return bound.stem() ? tree.parent(crown) : crown;
    }
}
