package org.varve.likelihood.vector;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/** A topology on some of its taxa, as steps of pruning: one for each branch, children first, and a last one for the root. */
final class PrunedTree {
    static final int NONE = -1;

    /** The root's step has this length, after which the states have their frequencies. */
    static final double ENDLESS = Double.MAX_VALUE;

    final int steps;

    /** The steps below each one; {@link #NONE} at a tip. */
    final int[] left;

    final int[] right;

    /** The topology's node at the foot of each step. */
    final int[] nodes;

    /** The step that crosses each of the topology's branches, if any. Where taxa are left out, one crosses several. */
    final int[] stepOfBranch;

    /** In the order of the nodes, children come before their parents. */
    PrunedTree(Topology topology, int[] order, BitSet taxa) {
        steps = 2 * taxa.cardinality() - 1;
        left = new int[steps];
        right = new int[steps];
        nodes = new int[steps];
        stepOfBranch = new int[topology.nodes()];
        int step = 0;
        for (int node : order) {
            boolean tip = topology.isTip(node);
            int first = tip ? NONE : stepOfBranch[topology.left(node)];
            int second = tip ? NONE : stepOfBranch[topology.right(node)];
            if (tip ? taxa.get(node) : first != NONE && second != NONE) {
                left[step] = first;
                right[step] = second;
                nodes[step] = node;
                stepOfBranch[node] = step++;
            } else {
                stepOfBranch[node] = Math.max(first, second);
            }
        }
        for (int node = nodes[root()]; node >= 0; node = topology.parent(node)) {
            stepOfBranch[node] = NONE;
        }
    }

    /** The larger child comes before the smaller, so that few partials are alive at once. */
    static int[] childrenFirst(Topology topology) {
        int[] order = new int[topology.nodes()];
        order[order.length - 1] = topology.root();
        for (int i = order.length - 1; i > 0; i--) {
            if (!topology.isTip(order[i])) {
                int one = topology.left(order[i]);
                int other = topology.right(order[i]);
                int smaller = topology.tipCount(one) < topology.tipCount(other) ? one : other;
                order[i - 1] = smaller;
                order[i - 2 * topology.tipCount(smaller)] = one + other - smaller;
            }
        }
        return order;
    }

    /** The tips, and then the forks from the deepest up, so that neighbours in the order seldom wait for each other. */
    static int[] deepestFirst(Topology topology) {
        int[] order = IntStream.range(0, topology.nodes()).toArray();
        for (int read = order.length - 1, next = read - 1; read >= topology.tips(); read--) {
            for (int child : new int[] {topology.left(order[read]), topology.right(order[read])}) {
                if (!topology.isTip(child)) {
                    order[next--] = child;
                }
            }
        }
        return order;
    }

    /** The taxa that have data in these patterns, or else the first. */
    static BitSet observed(SitePatterns patterns, int... members) {
        BitSet observed = new BitSet();
        int missing = patterns.alphabet().missing();
        for (int taxon = 0; taxon < patterns.taxa(); taxon++) {
            for (int member : members) {
                if (patterns.code(member, taxon) != missing) {
                    observed.set(taxon);
                    break;
                }
            }
        }
        if (observed.isEmpty()) {
            observed.set(0);
        }
        return observed;
    }

    int root() {
        return steps - 1;
    }

    boolean isTip(int step) {
        return left[step] == NONE;
    }

    /** A place for each step's partials, which is free again once its parent has read them. */
    int[] slots() {
        BitSet busy = new BitSet();
        int[] slots = new int[steps];
        for (int step = 0; step < steps; step++) {
            slots[step] = busy.nextClearBit(0);
            busy.set(slots[step]);
            if (!isTip(step)) {
                busy.clear(slots[left[step]]);
                busy.clear(slots[right[step]]);
            }
        }
        return slots;
    }

    /** Writes each step's length. */
    void sumLengths(double[] byBranch, double[] byStep) {
        Arrays.fill(byStep, 0, steps, 0);
        for (int branch = 0; branch < stepOfBranch.length; branch++) {
            if (stepOfBranch[branch] != NONE) {
                byStep[stepOfBranch[branch]] += byBranch[branch];
            }
        }
        byStep[root()] = ENDLESS;
    }

    /** Adds the derivative by each step's length to that by each of its branches. */
    void addSlopes(double[] byStep, double[] byBranch) {
        for (int branch = 0; branch < stepOfBranch.length; branch++) {
            if (stepOfBranch[branch] != NONE) {
                byBranch[branch] += byStep[stepOfBranch[branch]];
            }
        }
    }
}
