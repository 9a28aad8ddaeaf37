package org.varve.phylo;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/**
 * Finds a random tree that obeys a constraint. It picks a side of each "or", and then divides the taxa from the root
 * down, keeping each unfinished clade together (Aho et al. 1981), and taking back a step that makes a forbidden clade.
 */
public final class PermittedTrees {
    private static final int MOST_ATTEMPTS = 2000;
    private static final int DIVISIONS_PER_NODE = 8;
    private static final int STEPS_PER_TAXON = 40;

    /** The ages that a calibration allows the common ancestor of some taxa or, for a stem, its parent. */
    public record Bound(BitSet taxa, boolean stem, double min, double max) {}

    private record Literal(BitSet members, BitSet outsiders, boolean wanted) {
        boolean isWithin(BitSet clade) {
            return contains(clade, members);
        }
    }

    private final Taxa taxa;
    private final RootedForm form;
    private final List<Bound> bounds;
    private final RandomGenerator random;
    private final int[] left;
    private final int[] right;
    private int forks;
    private int attempts;
    private int steps;

    private PermittedTrees(
            Constraint constraint, Taxa taxa, boolean rooted, List<Bound> bounds, RandomGenerator random) {
        this.taxa = taxa;
        this.bounds = bounds;
        this.random = random;
        form = RootedForm.of(constraint, taxa.size(), rooted);
        left = new int[taxa.size() - 1];
        right = new int[left.length];
    }

    /** Empty if no tree was found. One that is found can be given ages within all the bounds. */
    public static Optional<Topology> find(
            Constraint constraint, Taxa taxa, boolean rooted, List<Bound> bounds, RandomGenerator random) {
        PermittedTrees search = new PermittedTrees(constraint, taxa, rooted, bounds, random);
        for (int restart = 0; restart < 20 && search.attempts < MOST_ATTEMPTS; restart++) {
            if (search.choose(List.of(search.form.constraint()), List.of())) {
                return Optional.of(new Topology(taxa, search.left, search.right));
            }
        }
        return Optional.empty();
    }

    private boolean choose(List<Constraint> statements, List<Literal> earlier) {
        List<Literal> literals = new ArrayList<>(earlier);
        List<Constraint> choices = new ArrayList<>();
        statements.forEach(statement -> sort(statement, true, literals, choices));
        // The literals so far are tried at once, so that a wrong choice is not built upon.
        if (attempts++ >= MOST_ATTEMPTS || !build(literals)) {
            return false;
        }
        if (choices.isEmpty()) {
            return true;
        }
        List<Constraint> sides = new ArrayList<>(((Constraint.Any) choices.get(0)).parts());
        while (!sides.isEmpty()) {
            choices.set(0, sides.remove(random.nextInt(sides.size())));
            if (choose(choices, literals)) {
                return true;
            }
        }
        return false;
    }

    private void sort(Constraint statement, boolean wanted, List<Literal> literals, List<Constraint> choices) {
        if (statement instanceof Constraint.Clade clade) {
            literals.add(new Literal(clade.members(), clade.outsiders(taxa.size()), wanted));
        } else if (statement instanceof Constraint.Not not) {
            sort(not.negated(), !wanted, literals, choices);
        } else {
            List<Constraint> parts = statement instanceof Constraint.Any any ? any.parts() : statement.conjuncts();
            if ((statement instanceof Constraint.Any) == wanted) {
                choices.add(new Constraint.Any(parts.stream()
                        .map(part -> wanted ? part : new Constraint.Not(part))
                        .toList()));
            } else {
                parts.forEach(part -> sort(part, wanted, literals, choices));
            }
        }
    }

    private boolean build(List<Literal> literals) {
        forks = 0;
        steps = STEPS_PER_TAXON * taxa.size();
        // Every tree has the empty clade.
        int top = literals.stream().anyMatch(literal -> !literal.wanted && literal.members.isEmpty())
                ? -1
                : build(form.taxa(), literals, bounds, Double.NEGATIVE_INFINITY);
        if (top >= 0 && form.outgroup() >= 0) {
            join(form.outgroup(), top);
        }
        return top >= 0;
    }

    /** Returns the clade's node, or -1. Its parent is older than {@code floorAbove}, which is minus infinity for the root. */
    private int build(BitSet clade, List<Literal> open, List<Bound> outer, double floorAbove) {
        List<Literal> literals =
                open.stream().filter(literal -> literal.isWithin(clade)).toList();
        List<Bound> inner =
                outer.stream().filter(bound -> contains(clade, bound.taxa)).toList();
        if (steps-- <= 0
                || literals.stream().anyMatch(literal -> !literal.wanted && !literal.outsiders.intersects(clade))) {
            return -1;
        }
        if (clade.cardinality() == 1) {
            return inner.stream().anyMatch(bound -> bound.max <= floorAbove) ? -1 : clade.nextSetBit(0);
        }
        double floor = inner.stream()
                .filter(bound -> !bound.stem || !bound.taxa.equals(clade))
                .mapToDouble(Bound::min)
                .max()
                .orElse(0);
        List<BitSet> groups = new ArrayList<>();
        literals.stream()
                .filter(literal -> literal.wanted && literal.outsiders.intersects(clade))
                .forEach(literal -> merge(groups, literal.members));
        // A node that must be younger than this one, or that needs a parent, lies below it.
        inner.stream()
                .filter(bound -> bound.stem ? bound.max <= floorAbove || floorAbove < 0 : bound.max <= floor)
                .forEach(bound -> merge(groups, bound.taxa));
        BitSet alone = (BitSet) clade.clone();
        groups.forEach(alone::andNot);
        boolean mayRetry = literals.stream().anyMatch(literal -> !literal.wanted)
                || inner.stream().anyMatch(Bound::stem);
        int start = forks;
        for (int tries = 0;
                groups.size() + alone.cardinality() > 1 && tries < (mayRetry ? DIVISIONS_PER_NODE : 1);
                tries++) {
            forks = start;
            BitSet first = half(clade, groups, alone);
            BitSet second = (BitSet) clade.clone();
            second.andNot(first);
            List<Bound> below = inner.stream()
                    .filter(bound -> contains(first, bound.taxa) || contains(second, bound.taxa))
                    .toList();
            int one = build(first, literals, below, floor);
            int other = one < 0 ? -1 : build(second, literals, below, floor);
            if (other >= 0) {
                return join(one, other);
            }
        }
        return -1;
    }

    private BitSet half(BitSet clade, List<BitSet> groups, BitSet alone) {
        BitSet half = new BitSet();
        while (half.isEmpty() || half.equals(clade)) {
            half.clear();
            groups.stream().filter(group -> random.nextBoolean()).forEach(half::or);
            alone.stream().filter(taxon -> random.nextBoolean()).forEach(half::set);
        }
        return half;
    }

    private int join(int first, int second) {
        left[forks] = first;
        right[forks] = second;
        return taxa.size() + forks++;
    }

    private static void merge(List<BitSet> groups, BitSet together) {
        BitSet joined = (BitSet) together.clone();
        groups.stream().filter(together::intersects).forEach(joined::or);
        groups.removeIf(together::intersects);
        if (!joined.isEmpty()) {
            groups.add(joined);
        }
    }

    private static boolean contains(BitSet whole, BitSet part) {
        BitSet rest = (BitSet) part.clone();
        rest.andNot(whole);
        return rest.isEmpty();
    }
}
