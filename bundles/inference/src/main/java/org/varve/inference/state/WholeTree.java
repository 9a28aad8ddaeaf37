package org.varve.inference.state;

import java.util.Arrays;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.varve.api.sampling.Draw;

/**
 * The tree of all taxa, around a chain's core tree. The fossils without characters hang from the core's branches in
 * subtrees, each at a node that is called its foot. The core's internal nodes come first among the whole tree's, in their own
 * order. See "Fossils without characters" in docs/methods.md.
 */
public final class WholeTree {

    /** It has no lengths, and shares the core's journal. */
    public final ChainState state;

    private final ChainState core;
    private final MutableTree tree;
    private final Journal journal;

    /** By core node, its number here. */
    private final int[] nodeOf;

    /** By node: the core's branch on which it lies or from which it hangs, and 1 if it lies on that. */
    private final int[] branchOf;

    private final int[] onCore;

    /** By tip, the number of its affinity, or -1. */
    private final int[] affinityOf;

    /** The hanging fossils whose branch the current move changed. */
    private final IndexSet displaced;

    private final int[] waiting;
    private final Following following;

    WholeTree(ChainState core, Embedding embedding, Position position) {
        this.core = core;
        journal = core.journal;
        state = new ChainState(
                embedding.prior(), new ParameterSpace(embedding.prior().parameters()), position, journal);
        tree = state.tree;
        nodeOf = IntStream.concat(embedding.core().stream(), IntStream.range(tree.tips, tree.tips + core.tree.tips - 1))
                .toArray();
        branchOf = new int[tree.nodes()];
        onCore = new int[tree.nodes()];
        affinityOf = new int[tree.tips];
        Arrays.fill(affinityOf, -1);
        for (int k = 0; k < embedding.affinities().size(); k++) {
            affinityOf[embedding.affinities().get(k).taxon()] = core.affinities.firstOfOthers() + k;
        }
        displaced = new IndexSet(tree.tips);
        waiting = new int[tree.tips];
        following = new Following(core, this, nodeOf);
    }

    /** The core has moved to the rest of the position. */
    void moveTo(Position position) {
        state.moveTo(position);
        following.reset();
        Arrays.fill(onCore, 0);
        for (int branch = 0; branch < nodeOf.length; branch++) {
            int node = nodeOf[branch];
            do {
                branchOf[node] = branch;
                onCore[node] = 1;
                node = tree.parent[node];
            } while (isAdded(node));
        }
        for (int i = tree.nodes() - 1; i >= 0; i--) {
            int node = tree.order[i];
            branchOf[node] = hangs(node) ? branchOf[tree.parent[node]] : branchOf[node];
        }
    }

    void refresh() {
        for (int node = 0; node < nodeOf.length; node++) {
            if (state.ages[nodeOf[node]] != core.ages[node] || !following.hasFollowed(node)) {
                throw new IllegalStateException("A move left the fossils without characters behind.");
            }
        }
        tree.reorder();
        state.refresh();
        System.arraycopy(core.values, 0, state.values, 0, state.values.length);
    }

    /** Whether a node is an internal one that the core lacks. */
    public boolean isAdded(int node) {
        return node >= tree.tips + core.tree.tips - 1;
    }

    /** Whether a node leads to no taxon of the core. */
    public boolean hangs(int node) {
        return onCore[node] == 0;
    }

    /** Whether a hanging fossil may lie on the branch above a node. */
    public boolean allows(int tip, int target) {
        return affinityOf[tip] < 0 || core.affinities.allows(affinityOf[tip], branchOf[target]);
    }

    /** Whether a tip of the core has a site with other fossils, in the core or not. */
    public boolean sharesAge(int coreTip) {
        return state.tips.sharesAge(nodeOf[coreTip]);
    }

    /** Sets an internal node's age, in the core too if that has the node. The core's durations are then to be derived. */
    public void setAge(int node, double age) {
        state.setAge(node, age);
        if (!isAdded(node)) {
            core.setAge(branchOf[node], age);
        }
    }

    /** Called before each move. */
    public void begin() {
        state.changes.clear();
        displaced.clear();
    }

    /** Follows a move of a hanging subtree. */
    public void rehang(int subtree) {
        int sibling = tree.sibling(subtree);
        journal.set(onCore, tree.parent[subtree], onCore[sibling]);
        journal.set(branchOf, tree.parent[subtree], branchOf[sibling]);
        int count = 0;
        waiting[count++] = subtree;
        for (boolean moved = branchOf[subtree] != branchOf[sibling]; moved && count > 0; ) {
            int node = waiting[--count];
            journal.set(branchOf, node, branchOf[sibling]);
            if (tree.isTip(node)) {
                displaced.add(node);
            } else {
                waiting[count++] = tree.left[node];
                waiting[count++] = tree.right[node];
            }
        }
    }

    /** Whether the hanging fossils are in their clades after the current move, once the core's affinities have followed it. */
    public boolean keepsAffinities() {
        boolean all = core.changes.reshaped;
        for (int i = 0; i < (all ? tree.tips : displaced.size()); i++) {
            int tip = all ? i : displaced.get(i);
            if (!allows(tip, tip)) {
                return false;
            }
        }
        return true;
    }

    /** Follows a move of the core, and returns the log Hastings ratio of doing so. */
    public double follow(RandomGenerator random) {
        return following.follow(random);
    }

    /** A draw of the core, on all taxa. A branch of the core has one rate throughout, and what hangs from it has the mean rate. */
    Draw around(Draw ofCore) {
        double[][] lengths = new double[core.logLengths.length][tree.nodes()];
        for (int clock = 0; clock < lengths.length; clock++) {
            for (int node = 0; node < tree.nodes(); node++) {
                if (node != tree.root() && state.duration(node) > 0) {
                    lengths[clock][node] = state.duration(node)
                            * Math.exp(core.logRate(clock, hangs(node) ? core.tree.root() : branchOf[node]));
                }
            }
        }
        return state.draw(lengths, ofCore.values(), ofCore.logPrior(), ofCore.logLikelihood(), ofCore.logReference());
    }
}
