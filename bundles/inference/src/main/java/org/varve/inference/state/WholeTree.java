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
    private static final double LOG_2 = Math.log(2);

    /** It has no lengths, and shares the core's journal. */
    public final ChainState state;

    private final ChainState core;
    private final MutableTree tree;
    private final Journal journal;

    /** By core node: its number here, and its parent when the whole tree last followed the core. */
    private final int[] nodeOf;

    private final int[] formerParent;

    /** By core node, 1 if it was then an ancestor in the core. In the whole tree it may also be one of hanging fossils alone. */
    private final int[] formerlyAncestral;

    /** By node: the core's branch on which it lies or from which it hangs, and 1 if it lies on that. */
    private final int[] branchOf;

    private final int[] onCore;

    /** By tip, the number of its affinity, or -1. */
    private final int[] affinityOf;

    /** The hanging fossils whose branch the current move changed. */
    private final IndexSet displaced;

    private final IndexSet affected;
    private final int[] feet;
    private final int[] destinations;
    private final int[] waiting;

    WholeTree(ChainState core, Embedding embedding, Position position) {
        this.core = core;
        journal = core.journal;
        state = new ChainState(
                embedding.prior(), new ParameterSpace(embedding.prior().parameters()), position, journal);
        tree = state.tree;
        nodeOf = IntStream.concat(embedding.core().stream(), IntStream.range(tree.tips, tree.tips + core.tree.tips - 1))
                .toArray();
        formerParent = new int[nodeOf.length];
        formerlyAncestral = new int[nodeOf.length];
        branchOf = new int[tree.nodes()];
        onCore = new int[tree.nodes()];
        affinityOf = new int[tree.tips];
        Arrays.fill(affinityOf, -1);
        for (int k = 0; k < embedding.affinities().size(); k++) {
            affinityOf[embedding.affinities().get(k).taxon()] = core.affinities.firstOfOthers() + k;
        }
        displaced = new IndexSet(tree.tips);
        affected = new IndexSet(nodeOf.length);
        feet = new int[tree.tips];
        destinations = new int[tree.tips];
        waiting = new int[tree.tips];
    }

    /** The core has moved to the rest of the position. */
    void moveTo(Position position) {
        state.moveTo(position);
        System.arraycopy(core.tree.parent, 0, formerParent, 0, formerParent.length);
        System.arraycopy(core.tips.ancestral, 0, formerlyAncestral, 0, formerlyAncestral.length);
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
            if (state.ages[nodeOf[node]] != core.ages[node] || formerParent[node] != core.tree.parent[node]) {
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

    /**
     * Follows a move of the core, and returns the log Hastings ratio of doing so. Each foot keeps its age. If its branch no
     * longer spans that, it climbs to the ancestor that does, or descends by a random child at each node.
     */
    public double follow(RandomGenerator random) {
        if (core.changes.treePrior) {
            for (int value = 0; value < state.values.length; value++) {
                journal.set(state.values, value, core.values[value]);
            }
            state.changes.treePrior = true;
        }
        IndexSet changed = core.changes.nodes;
        if (changed.size() == 0) {
            return 0;
        }
        boolean feetStay = findAffected(changed);
        double logRatio = 0;
        int count = 0;
        for (int i = 0; i < affected.size() && !feetStay; i++) {
            int branch = affected.get(i);
            for (int foot = tree.parent[nodeOf[branch]]; isAdded(foot); foot = tree.parent[foot]) {
                boolean carried = state.tips.isAncestor(nodeOf[branch]) && foot == tree.parent[nodeOf[branch]];
                if (carried && core.tips.isAncestor(branch)) {
                    return Double.NEGATIVE_INFINITY;
                }
                // Where a fossil of the core is the ancestor of a hanging subtree, that foot goes with it.
                double age = carried ? core.ages[branch] : state.ages[foot];
                int to = branch;
                while (to != core.tree.root() && core.ages[core.tree.parent[to]] < age) {
                    to = core.tree.parent[to];
                }
                for (; core.ages[to] > age && !core.tree.isTip(to); logRatio += LOG_2) {
                    to = (random.nextBoolean() ? core.tree.left : core.tree.right)[to];
                }
                if (to != branch || core.changes.reshaped) {
                    logRatio += logReturn(to, branch);
                    feet[count] = foot;
                    destinations[count++] = to;
                }
                if (core.ages[to] > age || logRatio == Double.NEGATIVE_INFINITY) {
                    return Double.NEGATIVE_INFINITY;
                }
            }
        }
        rebuild(changed, count);
        return state.deriveDurations(false) ? logRatio : Double.NEGATIVE_INFINITY;
    }

    /** Returns whether a site's age changed. That may move feet too, so they then keep their branches, both ways. */
    private boolean findAffected(IndexSet changed) {
        boolean site = false;
        affected.clear();
        for (int i = 0; i < changed.size(); i++) {
            int node = changed.get(i);
            affected.add(node);
            if (!core.tree.isTip(node)) {
                affected.add(core.tree.left[node]);
                affected.add(core.tree.right[node]);
            } else {
                site |= state.tips.sharesAge(nodeOf[node]) && state.ages[nodeOf[node]] != core.ages[node];
            }
        }
        return site && !core.changes.reshaped;
    }

    /** The log probability that a foot would find its way back to its branch, in the core's former tree. */
    private double logReturn(int from, int home) {
        int steps = 0;
        for (int node = home; node >= 0; node = formerParent[node], steps++) {
            if (node == from) {
                return -steps * LOG_2;
            }
        }
        for (int node = from; node >= 0; node = formerParent[node]) {
            if (node == home) {
                return 0;
            }
        }
        return Double.NEGATIVE_INFINITY;
    }

    /** Takes the first {@code count} feet out, copies the core's changes, and puts each foot on its destination. */
    private void rebuild(IndexSet changed, int count) {
        for (int i = 0; i < count; i++) {
            tree.replace(feet[i], hangs(tree.left[feet[i]]) ? tree.right[feet[i]] : tree.left[feet[i]]);
        }
        for (int i = 0; core.changes.reshaped && i < affected.size(); i++) {
            int node = affected.get(i);
            int parent = core.tree.parent[node];
            journal.set(formerParent, node, parent);
            if (parent < 0) {
                tree.attach(nodeOf[node], -1);
            } else {
                tree.adopt(nodeOf[parent], top(core.tree.left[parent]), top(core.tree.right[parent]));
            }
        }
        for (int i = 0; i < changed.size(); i++) {
            int node = changed.get(i);
            if (core.tips.ancestral[node] != formerlyAncestral[node]) {
                journal.set(formerlyAncestral, node, core.tips.ancestral[node]);
                state.setAncestor(nodeOf[node], core.tips.isAncestor(node));
            }
        }
        for (int i = 0; i < changed.size(); i++) {
            int node = changed.get(i);
            if (state.ages[nodeOf[node]] != core.ages[node] && core.tree.isTip(node)) {
                state.setTipAge(nodeOf[node], core.ages[node]);
            } else if (state.ages[nodeOf[node]] != core.ages[node]) {
                state.setAge(nodeOf[node], core.ages[node]);
            }
        }
        for (int i = 0; i < count; i++) {
            int foot = feet[i];
            int subtree = hangs(tree.left[foot]) ? tree.left[foot] : tree.right[foot];
            int below = nodeOf[destinations[i]];
            while (isAdded(tree.parent[below]) && state.ages[tree.parent[below]] < state.ages[foot]) {
                below = tree.parent[below];
            }
            tree.replace(below, foot);
            tree.adopt(foot, subtree, below);
            rehang(subtree);
        }
    }

    /** The highest node on a branch of the core. */
    private int top(int branch) {
        int node = nodeOf[branch];
        while (isAdded(tree.parent[node])) {
            node = tree.parent[node];
        }
        return node;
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
