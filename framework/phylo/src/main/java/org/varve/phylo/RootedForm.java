package org.varve.phylo;

import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A constraint on rooted trees. An unrooted tree is a rooted one on all its taxa but one, from which it hangs.
 *
 * @param outgroup the taxon from which it hangs, or -1 if the trees were rooted already
 */
record RootedForm(Constraint constraint, BitSet taxa, int outgroup) {
    static RootedForm of(Constraint constraint, int tips, boolean rooted) {
        BitSet taxa = new BitSet();
        taxa.set(0, tips);
        if (rooted) {
            return new RootedForm(constraint, taxa, -1);
        }
        int[] floats = new int[tips];
        replace(constraint, clade -> {
            clade.floating().stream().forEach(taxon -> floats[taxon]++);
            return clade;
        });
        int outgroup = IntStream.range(0, tips)
                .boxed()
                .min(Comparator.comparingInt(taxon -> floats[taxon]))
                .orElseThrow();
        taxa.clear(outgroup);
        return new RootedForm(
                replace(constraint, clade -> {
                    Constraint otherSide = new Constraint.Clade(clade.outsiders(tips), clade.floating(), clade.text());
                    if (clade.floating().get(outgroup)) {
                        return new Constraint.Any(List.of(clade, otherSide));
                    }
                    return clade.members().get(outgroup) ? otherSide : clade;
                }),
                taxa,
                outgroup);
    }

    private static Constraint replace(Constraint constraint, Function<Constraint.Clade, Constraint> change) {
        if (constraint instanceof Constraint.Clade clade) {
            return change.apply(clade);
        }
        if (constraint instanceof Constraint.Not not) {
            return new Constraint.Not(replace(not.negated(), change));
        }
        if (constraint instanceof Constraint.Any any) {
            return new Constraint.Any(
                    any.parts().stream().map(part -> replace(part, change)).toList());
        }
        return new Constraint.All(constraint.conjuncts().stream()
                .map(part -> replace(part, change))
                .toList());
    }
}
