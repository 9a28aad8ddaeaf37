package org.varve.dating.summary;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.varve.api.model.Model;
import org.varve.api.sampling.Draw;
import org.varve.domain.samples.CladeCensus;
import org.varve.domain.samples.SummaryMethod;
import org.varve.domain.samples.SummaryTree;
import org.varve.domain.samples.TreeSample;
import org.varve.phylo.IndexedTree;
import org.varve.phylo.Pruning;

/** A run's trees without their fossils: the clades whose ages most users quote, and which no wandering fossil disturbs. */
public final class LivingTree {
    public final CladeCensus census;
    final SummaryTree summary;
    final Pruning pruning;

    /** By node of the summary: its taxa as the model numbers them, and its ages by chain. */
    final BitSet[] clades;

    final double[][][] ages;

    static boolean isNeeded(Model model) {
        return FossilTips.areFossils(model)
                && model.tipTable().living(model.tips()).cardinality() > 1;
    }

    LivingTree(Model model, List<List<Draw>> chains) {
        BitSet living = model.tipTable().living(model.tips());
        int[] taxa = living.stream().toArray();
        pruning = new Pruning(model.taxa(), living);
        List<IndexedTree> trees = new ArrayList<>();
        for (List<Draw> chain : chains) {
            for (Draw draw : chain) {
                Pruning.Pruned pruned = pruning.of(draw.topology());
                trees.add(
                        new Draw(pruned.topology(), pruned.select(draw.ages()), new double[0][], draw.values(), 0, 0, 0)
                                .tree());
            }
        }
        census = new CladeCensus(new TreeSample.Held(
                pruning.taxa(),
                TreeSample.Kind.DATED,
                chains.stream().mapToInt(List::size).toArray(),
                trees));
        summary = new SummaryTree(census, SummaryMethod.MCC);
        clades = Arrays.stream(summary.clades)
                .map(clade -> clade.stream().map(tip -> taxa[tip]).collect(BitSet::new, BitSet::set, BitSet::or))
                .toArray(BitSet[]::new);
        ages = CommonAncestors.ages(summary.shape, taxa, chains);
    }
}
