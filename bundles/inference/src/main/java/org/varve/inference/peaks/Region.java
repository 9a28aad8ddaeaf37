package org.varve.inference.peaks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.varve.inference.state.ChainState;
import org.varve.phylo.CladeKeys;

/**
 * A part of the tree that two topologies resolve differently: a node that both have, and all below it down to the next
 * clades that both have.
 *
 * @param resolutions for each of the two topologies, its nodes here from the top down: a clade's key, and then its children's
 */
record Region(List<List<long[]>> resolutions) {
    /** The states are changed only in that an unrooted tree is hung from its first tip. */
    static List<Region> between(ChainState first, ChainState second) {
        Map<Long, long[]> one = forks(first);
        Map<Long, long[]> other = forks(second);
        return one.keySet().stream()
                .filter(other::containsKey)
                .map(top -> new Region(List.of(below(top, one, other), below(top, other, one))))
                .filter(region -> region.resolutions.get(0).size() > 1)
                .toList();
    }

    private static Map<Long, long[]> forks(ChainState state) {
        long[] keys = Peak.keys(state);
        Map<Long, long[]> forks = new LinkedHashMap<>();
        for (int node = state.tree.tips; node < keys.length; node++) {
            forks.put(keys[node], new long[] {keys[node], keys[state.tree.left[node]], keys[state.tree.right[node]]});
        }
        return forks;
    }

    private static List<long[]> below(long top, Map<Long, long[]> own, Map<Long, long[]> other) {
        List<long[]> found = new ArrayList<>(List.of(requireNonNull(own.get(top))));
        for (int i = 0; i < found.size(); i++) {
            Arrays.stream(found.get(i), 1, 3)
                    .filter(child -> !other.containsKey(child))
                    .mapToObj(own::get)
                    .filter(Objects::nonNull)
                    .forEach(found::add);
        }
        return found;
    }

    /** The same for two regions with the same resolutions, and almost never for any others. */
    long key() {
        return IntStream.range(0, 2)
                .mapToLong(side -> CladeKeys.scramble(side
                        + resolutions.get(side).stream()
                                .mapToLong(fork -> CladeKeys.scramble(fork[0]))
                                .sum()))
                .sum();
    }

    /** Every clade of one resolution, and those that hang from it. */
    LongStream clades(int side) {
        return resolutions.get(side).stream().flatMapToLong(Arrays::stream);
    }
}
