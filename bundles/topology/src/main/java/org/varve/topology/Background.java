package org.varve.topology;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.domain.ConstraintParser;
import org.varve.domain.samples.TreeSample;
import org.varve.phylo.Constraint;
import org.varve.text.NexusWriter;

/** Finds the clades that a sample supports whichever hypothesis holds. */
final class Background {
    private final TreeSample sample;
    private final Collection<Constraint> hypotheses;
    private final PriorOdds prior;
    private final Map<String, BitSet> names;
    private final List<PrunedClades.Supported> candidates = new ArrayList<>();

    /** A query floats in every clade. Rogues are judged at the given support. */
    Background(
            TreeSample sample,
            Collection<Constraint> hypotheses,
            BitSet query,
            double support,
            PriorOdds prior,
            Map<String, BitSet> names) {
        this.sample = sample;
        this.hypotheses = hypotheses;
        this.prior = prior;
        this.names = names;
        candidates.addAll(PrunedClades.of(sample, query));
        BitSet rogues = PrunedClades.rogues(sample, query, candidates, support);
        if (!rogues.equals(query)) {
            candidates.addAll(PrunedClades.of(sample, rogues));
        }
    }

    static BitSet union(BitSet some, IntStream more) {
        BitSet all = (BitSet) some.clone();
        more.forEach(all::set);
        return all;
    }

    /** The members of a clade or, of a split, those of its smaller side. */
    static BitSet smallerSide(BitSet members, BitSet floating, TreeSample sample) {
        BitSet others = new Constraint.Clade(members, floating, "")
                .outsiders(sample.taxa().size());
        return sample.isRooted() || members.cardinality() <= others.cardinality() ? members : others;
    }

    /** The clades with at least this support that leave every hypothesis open, if need be with its taxa floating. */
    Constraint at(double support) {
        Constraint background = Constraint.none();
        for (PrunedClades.Supported candidate : candidates) {
            if (candidate.probability() >= support) {
                Constraint earlier = background;
                Constraint.Clade clade = named(candidate.members(), candidate.floating());
                background = Stream.of(clade, loosened(clade))
                        .distinct()
                        .filter(one -> prior.isPossible(earlier.and(new Constraint.Not(one))))
                        .map(earlier::and)
                        .filter(this::leavesOpen)
                        .findFirst()
                        .orElse(earlier);
            }
        }
        return background;
    }

    private boolean leavesOpen(Constraint background) {
        return hypotheses.stream()
                .allMatch(hypothesis -> prior.isPossible(background.and(hypothesis))
                        && prior.isPossible(background.and(new Constraint.Not(hypothesis))));
    }

    /** The clade, with the fewest taxa floating that end its conflict with each clade that a hypothesis demands. */
    private Constraint.Clade loosened(Constraint.Clade clade) {
        int tips = sample.taxa().size();
        BitSet floating = clade.floating();
        for (Constraint part : hypotheses.stream()
                .flatMap(hypothesis -> hypothesis.conjuncts().stream())
                .toList()) {
            if (part instanceof Constraint.Clade demanded) {
                BitSet pruned = floating;
                BiFunction<BitSet, BitSet, BitSet> common = (first, second) ->
                        union(new BitSet(), first.stream().filter(taxon -> second.get(taxon) && !pruned.get(taxon)));
                floating = union(
                        pruned,
                        Stream.of(
                                common.apply(clade.members(), demanded.members()),
                                common.apply(clade.members(), demanded.outsiders(tips)),
                                common.apply(clade.outsiders(tips), demanded.members()),
                                common.apply(clade.outsiders(tips), demanded.outsiders(tips)))
                                .limit(sample.isRooted() ? 3 : 4)
                                .min(Comparator.comparingInt(BitSet::cardinality))
                                .orElseThrow()
                                .stream());
            }
        }
        BitSet members = (BitSet) clade.members().clone();
        members.andNot(floating);
        return named(members, floating);
    }

    /** A clade is written with the user's own name for it, if there is one. */
    private Constraint.Clade named(BitSet members, BitSet floating) {
        Constraint.Clade listed =
                ConstraintParser.clade(smallerSide(members, floating, sample), floating, sample.taxa());
        return names.entrySet().stream()
                .filter(entry -> floating.isEmpty()
                        && (entry.getValue().equals(members)
                                || (!sample.isRooted()
                                        && entry.getValue()
                                                .equals(new Constraint.Clade(members, floating, "")
                                                        .outsiders(sample.taxa().size())))))
                .findFirst()
                .map(entry -> new Constraint.Clade(
                        entry.getValue(), floating, "clade(" + NexusWriter.quote(entry.getKey()) + ")"))
                .orElse(listed);
    }
}
