package org.varve.phylo;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds a random rooted tree on which tips can have their ages and their affinities. It first builds one that obeys the
 * constraint and the ages, and then takes each misplaced fossil into its clade, which leaves the backbone as it is.
 */
public final class FossilTrees {
    private static final int ATTEMPTS = 30;

    private final Constraint constraint;
    private final Taxa taxa;
    private final List<PermittedTrees.Bound> bounds;
    private final double[] minima;
    private final BitSet backbone;
    private final List<Affinity> affinities;
    private final ConstraintMatcher matcher;

    /** {@code minima} has the least age of each taxon. Affinities need a backbone of two or more. */
    public FossilTrees(
            Constraint constraint,
            Taxa taxa,
            List<PermittedTrees.Bound> bounds,
            double[] minima,
            BitSet backbone,
            List<Affinity> affinities) {
        this.constraint = constraint;
        this.taxa = taxa;
        this.bounds = bounds;
        this.minima = minima;
        this.backbone = backbone;
        this.affinities = affinities;
        matcher = new ConstraintMatcher(constraint, taxa.size(), true);
    }

    /** Empty if no tree was found. */
    public Optional<Topology> find(RandomGenerator random) {
        List<PermittedTrees.Bound> all = new ArrayList<>(bounds);
        for (int taxon = 0; taxon < minima.length; taxon++) {
            BitSet alone = new BitSet();
            alone.set(taxon);
            all.add(atLeast(alone, true, minima[taxon]));
        }
        affinities.stream()
                .filter(affinity -> affinity.part() == Affinity.Part.CROWN)
                .forEach(affinity -> all.add(atLeast(affinity.members(), false, minima[affinity.taxon()])));
        all.removeIf(bound -> bound.min() == 0 && Double.isInfinite(bound.max()));
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Optional<Topology> rough = PermittedTrees.find(constraint, taxa, true, all, random);
            Optional<Topology> tree = rough.filter(this::permits).flatMap(one -> place(one, random));
            if (rough.isEmpty() || tree.isPresent()) {
                return tree;
            }
        }
        return Optional.empty();
    }

    private static PermittedTrees.Bound atLeast(BitSet members, boolean stem, double age) {
        return new PermittedTrees.Bound(members, stem, age, Double.POSITIVE_INFINITY);
    }

    /** Whether a tree obeys the constraint, and can be given ages. Affinities play no part. */
    public boolean permits(Topology tree) {
        double[] least = Arrays.copyOf(minima, tree.nodes());
        int[] nodes = bounds.stream().mapToInt(bound -> node(tree, bound)).toArray();
        for (int k = 0; k < nodes.length; k++) {
            if (nodes[k] < 0) {
                return false;
            }
            least[nodes[k]] = Math.max(least[nodes[k]], bounds.get(k).min());
        }
        for (int node = 0; node < tree.root(); node++) {
            least[tree.parent(node)] = Math.max(least[tree.parent(node)], least[node]);
        }
        return IntStream.range(0, nodes.length)
                        .allMatch(k -> least[nodes[k]] < bounds.get(k).max())
                && matcher.matches(IndexedTree.of(tree, least));
    }

    private static int node(Topology tree, PermittedTrees.Bound bound) {
        int crown = tree.commonAncestor(bound.taxa());
        return bound.stem() ? tree.parent(crown) : crown;
    }

    private Optional<Topology> place(Topology rough, RandomGenerator random) {
        if (affinities.isEmpty()) {
            return Optional.of(rough);
        }
        Pruning pruning = new Pruning(taxa, backbone);
        Topology tree = rough;
        // A fossil that a constraint binds to others takes them along, perhaps out of their own clades.
        for (int pass = 0; pass < 3; pass++) {
            boolean moved = false;
            for (Affinity affinity : affinities) {
                IntPredicate allowed = allowed(tree, pruning, affinity);
                if (!allowed.test(affinity.taxon())) {
                    Optional<Topology> next = move(tree, affinity.taxon(), allowed, random);
                    if (next.isEmpty()) {
                        return next;
                    }
                    tree = next.get();
                    moved = true;
                }
            }
            if (!moved) {
                return Optional.of(tree);
            }
        }
        return Optional.empty();
    }

    /** The nodes on whose branches a fossil would have its affinity. */
    private static IntPredicate allowed(Topology tree, Pruning pruning, Affinity affinity) {
        Pruning.Pruned pruned = pruning.of(tree);
        int crown = pruned.topology().commonAncestor(pruning.onto(affinity.members()));
        BitSet within = new BitSet();
        Arrays.stream(pruned.topology().preorder(crown)).skip(1).forEach(within::set);
        return node -> affinity.part().allows(within.get(pruned.branches()[node]), pruned.branches()[node] == crown);
    }

    /** Tries the fossil alone, and then with ever more of the other fossils around it. */
    private Optional<Topology> move(Topology tree, int fossil, IntPredicate allowed, RandomGenerator random) {
        for (int subtree = fossil; !tree.clade(subtree).intersects(backbone); subtree = tree.parent(subtree)) {
            int parent = tree.parent(subtree);
            List<Integer> targets = IntStream.range(0, tree.nodes())
                    .filter(node -> node != parent && allowed.test(node))
                    .boxed()
                    .collect(Collectors.toCollection(ArrayList::new));
            while (!targets.isEmpty()) {
                Topology next = regrafted(tree, subtree, targets.remove(random.nextInt(targets.size())));
                if (permits(next)) {
                    return Optional.of(next);
                }
            }
        }
        return Optional.empty();
    }

    /** The target is outside the subtree, and is neither its parent nor its sibling. */
    private static Topology regrafted(Topology tree, int subtree, int target) {
        int cut = tree.parent(subtree);
        int[] left = new int[tree.tips() - 1];
        int[] right = new int[left.length];
        int[] numbers = new int[tree.nodes()];
        int forks = 0;
        // The subtree is numbered first, so that every node still comes after its children.
        BitSet inside = new BitSet();
        Arrays.stream(tree.preorder(subtree)).forEach(inside::set);
        for (int node : IntStream.concat(
                        inside.stream(), IntStream.range(0, tree.nodes()).filter(any -> !inside.get(any)))
                .toArray()) {
            if (tree.isTip(node)) {
                numbers[node] = node;
            } else if (node == cut) {
                numbers[node] = numbers[tree.left(cut) + tree.right(cut) - subtree];
            } else {
                left[forks] = numbers[tree.left(node)];
                right[forks] = numbers[tree.right(node)];
                numbers[node] = tree.tips() + forks++;
            }
            if (node == target) {
                left[forks] = numbers[node];
                right[forks] = numbers[subtree];
                numbers[node] = tree.tips() + forks++;
            }
        }
        return new Topology(tree.taxa(), left, right);
    }
}
