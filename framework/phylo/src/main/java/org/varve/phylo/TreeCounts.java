package org.varve.phylo;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Counts the binary trees that a constraint permits, exactly. */
public final class TreeCounts {
    private static final int MOST_TERMS = 4096;

    /** What is counted. */
    public enum Kind {
        UNROOTED,
        ROOTED,
        /** Rooted trees with their nodes in order of age, which clock priors weigh equally. */
        RANKED
    }

    private final Map<List<BitSet>, Integer> numbers = new HashMap<>();
    private final List<Constraint.Clade> clades = new ArrayList<>();

    private TreeCounts() {}

    /** Empty if the expression is too large: over 4,096 terms of inclusion and exclusion, or too many overlapping backbones. */
    public static Optional<BigInteger> of(Constraint constraint, int tips, Kind kind) {
        RootedForm form = RootedForm.of(constraint, tips, kind != Kind.UNROOTED);
        TreeCounts counts = new TreeCounts();
        Supertrees supertrees = new Supertrees(kind == Kind.RANKED);
        try {
            BigInteger sum = BigInteger.ZERO;
            for (Map.Entry<BitSet, Long> term : counts.expand(form.constraint()).entrySet()) {
                List<Constraint.Clade> together =
                        term.getKey().stream().mapToObj(counts.clades::get).toList();
                sum = sum.add(supertrees.count(form.taxa(), together).multiply(BigInteger.valueOf(term.getValue())));
            }
            return Optional.of(sum);
        } catch (Supertrees.TooLarge e) {
            return Optional.empty();
        }
    }

    /** The natural logarithm of a count that may be beyond the range of a double. */
    public static double log(BigInteger count) {
        int shift = Math.max(0, count.bitLength() - 62);
        return Math.log(count.shiftRight(shift).doubleValue()) + shift * Math.log(2);
    }

    /** The constraint's indicator as a polynomial in its clades' indicators: for each set of clades, a coefficient. */
    private Map<BitSet, Long> expand(Constraint constraint) {
        if (constraint instanceof Constraint.Clade clade) {
            BitSet single = new BitSet();
            single.set(numbers.computeIfAbsent(List.of(clade.members(), clade.floating()), key -> {
                clades.add(clade);
                return clades.size() - 1;
            }));
            return Map.of(single, 1L);
        }
        if (constraint instanceof Constraint.Any any) {
            return expand(new Constraint.Not(new Constraint.All(
                    any.parts().stream().<Constraint>map(Constraint.Not::new).toList())));
        }
        Map<BitSet, Long> result = new HashMap<>(Map.of(new BitSet(), 1L));
        if (constraint instanceof Constraint.Not not) {
            expand(not.negated()).forEach((term, coefficient) -> result.merge(term, -coefficient, Long::sum));
        } else {
            for (Constraint part : constraint.conjuncts()) {
                Map<BitSet, Long> first = Map.copyOf(result);
                result.clear();
                expand(part)
                        .forEach((second, factor) -> first.forEach((term, coefficient) -> {
                            BitSet both = (BitSet) term.clone();
                            both.or(second);
                            result.merge(both, factor * coefficient, Long::sum);
                            if (result.size() > MOST_TERMS) {
                                throw new Supertrees.TooLarge();
                            }
                        }));
            }
        }
        result.values().removeIf(coefficient -> coefficient == 0);
        return result;
    }
}
