package org.varve.inference.state;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.varve.api.model.Model;
import org.varve.phylo.Affinity;

/** The branches of a chain's tree on which each fossil with an affinity may lie. See "Fossils as tips" in docs/methods.md. */
public final class Affinities {
    private final Affinity[] all;
    private final int own;
    private final int[] cladeOf;
    private final int[][] clades;
    private final BitSet backbone;
    private final MutableTree tree;
    private final Journal journal;

    /** By clade: its members' common ancestor, and the highest node that leads to no other taxon of the backbone. */
    private final int[] crowns;

    private final int[] tops;

    /** By node, the places in the tree's order that its subtree takes. */
    private final int[] first;

    private final int[] last;
    private final boolean[] hasBackbone;

    /** {@code others} are those of fossils that hang from this tree, and are not in it. They are numbered after the model's own. */
    Affinities(Model model, List<Affinity> others, MutableTree tree, Journal journal) {
        this.tree = tree;
        this.journal = journal;
        backbone = model.tipTable().backbone();
        own = model.tipTable().affinities().size();
        all = Stream.concat(model.tipTable().affinities().stream(), others.stream())
                .toArray(Affinity[]::new);
        List<BitSet> distinct =
                Arrays.stream(all).map(Affinity::members).distinct().toList();
        cladeOf = Arrays.stream(all)
                .map(Affinity::members)
                .mapToInt(distinct::indexOf)
                .toArray();
        clades = distinct.stream().map(members -> members.stream().toArray()).toArray(int[][]::new);
        crowns = new int[clades.length];
        tops = new int[clades.length];
        first = new int[all.length == 0 ? 0 : tree.nodes()];
        last = new int[first.length];
        hasBackbone = new boolean[first.length];
    }

    int firstOfOthers() {
        return own;
    }

    /** Follows a change of topology, once the tree is reordered. False if one of the tree's own fossils is outside its clade. */
    public boolean follow() {
        for (int place = 0; place < first.length; place++) {
            int node = tree.order[place];
            boolean tip = tree.isTip(node);
            journal.set(last, node, place);
            journal.set(first, node, tip ? place : Math.min(first[tree.left[node]], first[tree.right[node]]));
            hasBackbone[node] =
                    tip ? backbone.get(node) : hasBackbone[tree.left[node]] || hasBackbone[tree.right[node]];
        }
        for (int clade = 0; clade < clades.length; clade++) {
            int node = clades[clade][0];
            for (int member : clades[clade]) {
                while (!isWithin(member, node)) {
                    node = tree.parent[node];
                }
            }
            journal.set(crowns, clade, node);
            while (node != tree.root() && !hasBackbone[tree.sibling(node)]) {
                node = tree.parent[node];
            }
            journal.set(tops, clade, node);
        }
        for (int k = 0; k < own; k++) {
            if (!allows(k, all[k].taxon())) {
                return false;
            }
        }
        return true;
    }

    private boolean isWithin(int node, int ancestor) {
        return last[node] >= first[ancestor] && last[node] <= last[ancestor];
    }

    /** Whether an affinity, by its number, holds for a fossil on the branch above a node. */
    boolean allows(int affinity, int branch) {
        int crown = crowns[cladeOf[affinity]];
        boolean inCrown = branch != crown && isWithin(branch, crown);
        return all[affinity].part().allows(inCrown, !inCrown && isWithin(branch, tops[cladeOf[affinity]]));
    }
}
