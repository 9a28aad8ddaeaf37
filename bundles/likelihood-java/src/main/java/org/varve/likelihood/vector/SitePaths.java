package org.varve.likelihood.vector;

import com.carrotsearch.hppc.LongIntHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.varve.phylo.Alphabet;
import org.varve.phylo.Topology;

/**
 * The edges of each site's own unrooted tree. Where taxa lack a site, one edge runs over several branches: from a node with
 * data on both sides down to the next such node, or to a tip. The two that meet at the site's root are one. The first paths
 * are the branches themselves. Once every site has been traced, threads may trace any again at once.
 */
final class SitePaths {
    static final int NO_DATA = -1;

    /**
     * The paths of the classes of one tree.
     *
     * @param below by step and class, the path from the top of its branch down, or {@link #NO_DATA}
     * @param throughRoot by pattern, the path through its own root, or {@link #NO_DATA} if fewer than two taxa have it
     */
    record Traced(Alphabet alphabet, PrunedTree tree, int[][] pairs, int[][] below, int[] throughRoot) {
        /** Those of a subset of its plan. */
        Traced of(RepeatPlan subset) {
            int[][] kept = new int[tree.steps][];
            for (int step = 0; step < tree.root(); step++) {
                kept[step] = RepeatPlan.select(below[step], subset.origins[step]);
            }
            return new Traced(
                    alphabet, tree, subset.pairs, kept, RepeatPlan.select(throughRoot, subset.origins[tree.root()]));
        }
    }

    private final Topology topology;
    private final Alphabet alphabet;
    private final List<int[]> found = new ArrayList<>();
    private int[][] branches = {};

    /** By a path, and the branch or the second path that joins it. */
    private final LongIntHashMap numbers = new LongIntHashMap();

    SitePaths(Topology topology, Alphabet alphabet) {
        this.topology = topology;
        this.alphabet = alphabet;
        IntStream.range(0, topology.root()).forEach(branch -> found.add(new int[] {branch}));
    }

    int count() {
        return found.size();
    }

    /** The branches of each path: the same array, for as long as no path is added. */
    int[][] branches() {
        if (branches.length != found.size()) {
            branches = found.toArray(int[][]::new);
        }
        return branches;
    }

    Traced trace(PrunedTree tree, int[][] pairs) {
        int[][] below = new int[tree.steps][];
        for (int step = 0; step < tree.root(); step++) {
            int node = tree.nodes[step];
            int own = extend(node, topology.parent(node), tree, step);
            below[step] = new int[pairs[step].length];
            for (int c = 0; c < pairs[step].length; c++) {
                int pair = pairs[step][c];
                if (tree.isTip(step)) {
                    below[step][c] = pair >>> 16 == alphabet.missing() ? NO_DATA : own;
                    continue;
                }
                int first = below[tree.left[step]][pair >>> 16];
                int second = below[tree.right[step]][pair & 0xFFFF];
                int only = Math.max(first, second);
                below[step][c] = Math.min(first, second) != NO_DATA
                        ? own
                        : only == NO_DATA ? NO_DATA : extend(only, node, tree, step);
            }
        }
        int[] throughRoot = new int[pairs[tree.root()].length];
        Arrays.setAll(throughRoot, pattern -> throughRoot(tree, pairs, below, pattern));
        return new Traced(alphabet, tree, pairs, below, throughRoot);
    }

    /** Carries a path up a step's branches, from the given one on. */
    private int extend(int path, int from, PrunedTree tree, int step) {
        int longer = path;
        for (int branch = from; tree.stepOfBranch[branch] == step; branch = topology.parent(branch)) {
            longer = join(longer, branch);
        }
        return longer;
    }

    private int throughRoot(PrunedTree tree, int[][] pairs, int[][] below, int pattern) {
        for (int step = tree.root(), c = pattern; !tree.isTip(step); ) {
            int pair = pairs[step][c];
            int first = below[tree.left[step]][pair >>> 16];
            int second = below[tree.right[step]][pair & 0xFFFF];
            if (first != NO_DATA && second != NO_DATA) {
                return join(first, second);
            }
            c = first != NO_DATA ? pair >>> 16 : pair & 0xFFFF;
            step = first != NO_DATA ? tree.left[step] : tree.right[step];
        }
        return NO_DATA;
    }

    private int join(int first, int second) {
        long key = (long) first << Integer.SIZE | second;
        int number = numbers.getOrDefault(key, NO_DATA);
        if (number == NO_DATA) {
            number = found.size();
            numbers.put(key, number);
            found.add(IntStream.concat(Arrays.stream(found.get(first)), Arrays.stream(found.get(second)))
                    .toArray());
        }
        return number;
    }
}
