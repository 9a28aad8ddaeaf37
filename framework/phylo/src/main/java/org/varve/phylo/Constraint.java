package org.varve.phylo;

import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A statement about a topology. A clade is one in a rooted tree, and a split in an unrooted one. */
public sealed interface Constraint {
    /** What every tree obeys. */
    static Constraint none() {
        return new All(List.of());
    }

    /**
     * Some taxa are a clade once the floating ones are pruned. The sets are disjoint, shared and never written.
     *
     * @param text as the user would write it
     */
    record Clade(BitSet members, BitSet floating, String text) implements Constraint {
        /** The taxa that must stay out of the clade. */
        public BitSet outsiders(int taxa) {
            BitSet outsiders = new BitSet();
            outsiders.set(0, taxa);
            outsiders.andNot(members);
            outsiders.andNot(floating);
            return outsiders;
        }
    }

    /** The opposite of a statement. */
    record Not(Constraint negated) implements Constraint {}

    /** Every part holds. */
    record All(List<Constraint> parts) implements Constraint {}

    /** At least one part holds. */
    record Any(List<Constraint> parts) implements Constraint {}

    /** The parts that must all hold: for anything but a conjunction, the statement itself. */
    default List<Constraint> conjuncts() {
        return this instanceof All all
                ? all.parts().stream()
                        .flatMap(part -> part.conjuncts().stream())
                        .toList()
                : List.of(this);
    }

    default Constraint and(Constraint other) {
        return new All(
                Stream.concat(conjuncts().stream(), other.conjuncts().stream()).toList());
    }

    /** The statement in the language that users write. */
    default String text() {
        if (this instanceof Not not) {
            return "not " + grouped(not.negated());
        }
        if (this instanceof Any any) {
            return any.parts().stream().map(Constraint::text).collect(Collectors.joining(" or "));
        }
        return conjuncts().stream().map(Constraint::grouped).collect(Collectors.joining(" and "));
    }

    private static String grouped(Constraint part) {
        return part instanceof Any || part instanceof All ? "(" + part.text() + ")" : part.text();
    }
}
