package org.varve.inference.state;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.varve.phylo.Topology;

/**
 * What a move can change, known before it runs, so that only those terms are computed again.
 *
 * @param owners the nodes whose ages move; of tied nodes, the owner alone
 * @param agePrior whether the tree prior's own parameters move
 * @param forks the nodes whose rate terms change, on each of {@code clocks}
 * @param branches the branches whose lengths change for the likelihood, on each of {@code clocks}
 */
public record Footprint(int[] owners, int[] parameters, boolean agePrior, int[] clocks, int[] forks, int[] branches) {
    public static final int[] NONE = {};

    /** The nodes whose rate terms involve any of these branches. */
    public static int[] forksAt(Topology topology, int... branches) {
        return Arrays.stream(branches)
                .flatMap(branch -> IntStream.of(branch, topology.parent(branch)))
                .filter(node -> !topology.isTip(node))
                .sorted()
                .distinct()
                .toArray();
    }

    public static int[] allBranches(Topology topology) {
        return IntStream.range(0, topology.root()).toArray();
    }

    public static int[] allForks(Topology topology) {
        return IntStream.range(topology.tips(), topology.nodes()).toArray();
    }
}
