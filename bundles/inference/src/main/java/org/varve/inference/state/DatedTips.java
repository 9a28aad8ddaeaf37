package org.varve.inference.state;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.varve.api.model.Model;
import org.varve.api.model.Tip;

/** The fossils of a chain's tree: which share an age, and which are sampled ancestors. {@link ChainState} writes to it. */
public final class DatedTips {
    /** Whether any tip is not of today. */
    public final boolean any;

    /** Whether any may be a sampled ancestor. */
    public final boolean mayBeAncestors;

    /** The fossils of a site form a ring. Any other node leads to itself. */
    final int[] nextOfSite;

    /** By node, 1 for a sampled ancestor. It is kept apart from the ages, so that no move makes or unmakes one unawares. */
    final int[] ancestral;

    final int[] ancestors = new int[1];

    private final boolean[] fossil;
    private final MutableTree tree;

    DatedTips(Model model, MutableTree tree) {
        this.tree = tree;
        nextOfSite = IntStream.range(0, tree.nodes()).toArray();
        ancestral = new int[tree.nodes()];
        fossil = new boolean[tree.nodes()];
        List<List<Tip>> sites = model.tipTable().sites();
        for (List<Tip> site : sites) {
            for (int i = 0; i < site.size(); i++) {
                fossil[site.get(i).taxon()] = true;
                nextOfSite[site.get(i).taxon()] =
                        site.get((i + 1) % site.size()).taxon();
            }
        }
        any = !sites.isEmpty();
        mayBeAncestors = any && model.chronology().treePrior().hasSampledAncestors();
    }

    void reset(double[] ages) {
        for (int tip = 0; mayBeAncestors && tip < tree.tips; tip++) {
            ancestral[tip] = fossil[tip] && ages[tip] == ages[tree.parent[tip]] ? 1 : 0;
        }
        ancestors[0] = mayBeAncestors ? Arrays.stream(ancestral).sum() : 0;
    }

    public int ancestorCount() {
        return ancestors[0];
    }

    public boolean isFossil(int node) {
        return fossil[node];
    }

    public boolean sharesAge(int tip) {
        return nextOfSite[tip] != tip;
    }

    public boolean isAncestor(int node) {
        return mayBeAncestors && ancestral[node] != 0;
    }

    /** Whether an internal node is no split, but the place of a sampled ancestor, whose age it has. */
    public boolean isPinned(int node) {
        return mayBeAncestors && ancestral[tree.left[node]] + ancestral[tree.right[node]] != 0;
    }

    /** An internal node's left child, unless that is a sampled ancestor. */
    public int firstLineage(int node) {
        return isAncestor(tree.left[node]) ? tree.right[node] : tree.left[node];
    }
}
