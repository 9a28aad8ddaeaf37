package org.varve.topology;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.model.Model;
import org.varve.domain.samples.TreeSample;
import org.varve.phylo.ConstraintMatcher;
import org.varve.phylo.IndexedTree;
import org.varve.phylo.Taxa;
import org.varve.text.Spelling;

/** Another program's trees, with the analysis's order of taxa and rooting, and without those that break its constraints. */
final class ForeignSample implements TreeSample {
    private final TreeSample source;
    private final Taxa taxa;
    private final boolean rooted;
    private final int[] tips;
    private final BitSet kept = new BitSet();

    private ForeignSample(TreeSample source, Taxa taxa, boolean rooted) {
        this.source = source;
        this.taxa = taxa;
        this.rooted = rooted;
        tips = source.taxa().names().stream().mapToInt(taxa::indexOf).toArray();
    }

    static TreeSample of(TreeSample source, Model model, boolean rooted, Job job) {
        List<String> unshared = Stream.concat(
                        source.taxa().names().stream()
                                .filter(name -> model.taxa().indexOf(name) < 0),
                        model.taxa().names().stream()
                                .filter(name -> source.taxa().indexOf(name) < 0))
                .toList();
        if (!unshared.isEmpty()) {
            throw new InputException(
                    "These taxa are not in both the trees and the analysis: " + Spelling.list(unshared) + ".",
                    "Give trees of the analysis's own taxa, spelt alike.");
        }
        if (rooted && !source.isRooted()) {
            throw new InputException(
                    "The analysis has a clock, but the trees are unrooted.", "Set clock = \"none\" to test splits.");
        }
        if (!rooted && source.kind() == Kind.DATED) {
            throw new InputException(
                    "The trees were sampled under a clock, whose prior on topologies is not the uniform one of an unrooted analysis.",
                    "Give the analysis the sample's clock and calibrations, or give --trees with the hypotheses alone.");
        }
        ForeignSample sample = new ForeignSample(source, model.taxa(), rooted);
        ConstraintMatcher matcher = new ConstraintMatcher(model.trees().constraint(), model.tips(), rooted);
        source.forEach((tree, number) -> sample.kept.set(number, matcher.matches(sample.convert(tree))));
        if (sample.kept.isEmpty()) {
            throw new InputException(
                    "None of the trees obeys the analysis's constraints.",
                    "Give the sample of this analysis, or remove the constraints.");
        }
        if (sample.size() < source.size()) {
            job.notice((source.size() - sample.size()) + " of the " + source.size()
                    + " trees break the analysis's constraints, and are left out.");
        }
        return sample;
    }

    private IndexedTree convert(IndexedTree tree) {
        IndexedTree renamed = new IndexedTree(
                tree.tips(), tree.parents().clone(), tree.lengths().clone());
        for (int tip = 0; tip < tips.length; tip++) {
            renamed.parents()[tips[tip]] = tree.parents()[tip];
            renamed.lengths()[tips[tip]] = tree.lengths()[tip];
        }
        return rooted ? renamed : renamed.unrooted();
    }

    @Override
    public Taxa taxa() {
        return taxa;
    }

    @Override
    public Kind kind() {
        return rooted ? source.kind() : Kind.UNROOTED;
    }

    @Override
    public int[] sizes() {
        int[] all = source.sizes();
        int[] sizes = new int[all.length];
        for (int chain = 0, first = 0; chain < all.length; first += all[chain++]) {
            sizes[chain] = kept.get(first, first + all[chain]).cardinality();
        }
        return Arrays.stream(sizes).filter(size -> size > 0).toArray();
    }

    @Override
    public void forEach(ObjIntConsumer<IndexedTree> consumer) {
        int[] next = {0};
        source.forEach((tree, number) -> {
            if (kept.get(number)) {
                consumer.accept(convert(tree), next[0]++);
            }
        });
    }
}
