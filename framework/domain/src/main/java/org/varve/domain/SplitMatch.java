package org.varve.domain;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.varve.api.likelihood.BranchHessian;
import org.varve.phylo.Topology;
import org.varve.phylo.UnrootedEdges;
import org.varve.text.Spelling;

/** Matches the branches of another program's Hessian to a topology's edges by their splits, never by position. */
public final class SplitMatch {
    private final BitSet taxa = new BitSet();
    private final int[] branchOfEdge;

    /** Throws an {@code InputException} if the locus has another taxon or another unrooted tree. */
    public SplitMatch(Topology topology, BranchHessian locus) {
        int[] tipOf =
                locus.taxa().names().stream().mapToInt(topology.taxa()::indexOf).toArray();
        for (int taxon = 0; taxon < tipOf.length; taxon++) {
            String name = locus.taxa().name(taxon);
            if (tipOf[taxon] < 0) {
                throw locus.location()
                        .error(
                                "The locus has the taxon " + Spelling.quote(name) + ", which is not in the tree.",
                                Spelling.suggest(name, topology.taxa().names()));
            }
            taxa.set(tipOf[taxon]);
        }
        Map<BitSet, Integer> branches = new HashMap<>();
        for (BitSet split : locus.splits()) {
            BitSet side = new BitSet();
            split.stream().forEach(taxon -> side.set(tipOf[taxon]));
            branches.put(canonical(side), branches.size());
        }
        UnrootedEdges edges = new UnrootedEdges(topology, taxa);
        branchOfEdge = new int[edges.count()];
        for (int edge = 0; edge < branchOfEdge.length; edge++) {
            BitSet side = topology.clade(edges.branches(edge)[0]);
            side.and(taxa);
            List<String> names = topology.taxa().names(side);
            Integer branch = branches.get(canonical(side));
            if (branch == null) {
                throw locus.location()
                        .error(
                                "The locus was fitted on another tree: it has no branch to {" + Spelling.list(names)
                                        + "}.",
                                "A Hessian holds for one unrooted tree. Make it again for this one, or use the exact likelihood.");
            }
            branchOfEdge[edge] = branch;
        }
    }

    /** Turns a side of a split into the side without the first taxon. */
    private BitSet canonical(BitSet side) {
        if (side.get(taxa.nextSetBit(0))) {
            side.xor(taxa);
        }
        return side;
    }

    /** The topology's tips that the locus has. */
    public BitSet taxa() {
        return (BitSet) taxa.clone();
    }

    /** For each edge of the topology on those tips, the locus's branch. */
    public int[] branchOfEdge() {
        return branchOfEdge.clone();
    }
}
