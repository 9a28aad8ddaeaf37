package org.varve.inference.state;

import java.util.random.RandomGenerator;

/** Carries the fossils without characters through a move of the core. See "Fossils without characters" in docs/methods.md. */
final class Following {
    private static final double LOG_2 = Math.log(2);

    private final ChainState core;
    private final WholeTree whole;
    private final ChainState state;
    private final MutableTree tree;
    private final Journal journal;

    /** By core node, its number in the whole tree. */
    private final int[] nodeOf;

    /** By core node, its parent when the whole tree last followed the core. */
    private final int[] formerParent;

    /** By core node, 1 if it was then an ancestor in the core. In the whole tree it may also be one of hanging fossils alone. */
    private final int[] formerlyAncestral;

    private final IndexSet affected;
    private final int[] feet;
    private final int[] destinations;

    Following(ChainState core, WholeTree whole, int[] nodeOf) {
        this.core = core;
        this.whole = whole;
        this.nodeOf = nodeOf;
        state = whole.state;
        tree = state.tree;
        journal = core.journal;
        formerParent = new int[nodeOf.length];
        formerlyAncestral = new int[nodeOf.length];
        affected = new IndexSet(nodeOf.length);
        feet = new int[tree.tips];
        destinations = new int[tree.tips];
    }

    /** Both trees have moved to one position. */
    void reset() {
        System.arraycopy(core.tree.parent, 0, formerParent, 0, formerParent.length);
        System.arraycopy(core.tips.ancestral, 0, formerlyAncestral, 0, formerlyAncestral.length);
    }

    boolean hasFollowed(int node) {
        return formerParent[node] == core.tree.parent[node];
    }

    /**
     * Follows a move of the core, and returns the log Hastings ratio of doing so. Each foot keeps its age. If its branch no
     * longer spans that, it climbs to the ancestor that does, or descends by a random child at each node.
     */
    double follow(RandomGenerator random) {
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
            for (int foot = tree.parent[nodeOf[branch]]; whole.isAdded(foot); foot = tree.parent[foot]) {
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
            tree.replace(feet[i], whole.hangs(tree.left[feet[i]]) ? tree.right[feet[i]] : tree.left[feet[i]]);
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
            int subtree = whole.hangs(tree.left[foot]) ? tree.left[foot] : tree.right[foot];
            int below = nodeOf[destinations[i]];
            while (whole.isAdded(tree.parent[below]) && state.ages[tree.parent[below]] < state.ages[foot]) {
                below = tree.parent[below];
            }
            tree.replace(below, foot);
            tree.adopt(foot, subtree, below);
            whole.rehang(subtree);
        }
    }

    /** The highest node on a branch of the core. */
    private int top(int branch) {
        int node = nodeOf[branch];
        while (whole.isAdded(tree.parent[node])) {
            node = tree.parent[node];
        }
        return node;
    }
}
