package org.varve.analysis.fitting;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;

/** A quick tree from pairwise distances (Saitou and Nei 1987). */
final class NeighbourJoining {
    /** The most of the differences that chance would give, beyond which a distance is not told. */
    private static final double SATURATED = 0.95;

    private NeighbourJoining() {}

    /** Taxa without data hang from the root, where they change no likelihood. */
    static Topology of(Taxa taxa, List<SitePatterns> partitions, Runnable proceed) {
        BitSet observed = new BitSet();
        partitions.forEach(patterns -> observed.or(patterns.observedTaxa()));
        int[] nodes = observed.stream().toArray();
        double[][] distances = distances(nodes, partitions, proceed);
        int[] left = new int[taxa.size() - 1];
        int[] right = new int[left.length];
        int forks = 0;
        for (int count = nodes.length; count > 1; count--) {
            proceed.run();
            int size = count;
            double[] sums = Arrays.stream(distances, 0, size)
                    .mapToDouble(row -> Arrays.stream(row, 0, size).sum())
                    .toArray();
            int first = 0;
            int second = 1;
            double least = Double.POSITIVE_INFINITY;
            for (int j = 1; j < size; j++) {
                for (int i = 0; i < j; i++) {
                    double score = (size - 2) * distances[j][i] - sums[i] - sums[j];
                    if (score < least) {
                        least = score;
                        first = i;
                        second = j;
                    }
                }
            }
            left[forks] = nodes[first];
            right[forks] = nodes[second];
            // The new node takes the first's place, and the last takes the second's.
            nodes[first] = taxa.size() + forks++;
            nodes[second] = nodes[size - 1];
            double between = distances[first][second];
            for (int k = 0; k < size; k++) {
                distances[first][k] = k == first ? 0 : (distances[first][k] + distances[second][k] - between) / 2;
                distances[k][first] = distances[first][k];
            }
            distances[second] = distances[size - 1];
            for (int k = 0; k < size - 1; k++) {
                distances[k][second] = distances[k][size - 1];
            }
        }
        for (int tip = observed.nextClearBit(0), top = nodes[0];
                tip < taxa.size();
                tip = observed.nextClearBit(tip + 1)) {
            left[forks] = top;
            right[forks] = tip;
            top = taxa.size() + forks++;
        }
        return new Topology(taxa, left, right);
    }

    /** Jukes and Cantor's distances. Two taxa that share no site are as far apart as the shortest way through a third. */
    private static double[][] distances(int[] taxa, List<SitePatterns> partitions, Runnable proceed) {
        double[][] differences = new double[taxa.length][taxa.length];
        double[][] byChance = new double[taxa.length][taxa.length];
        for (SitePatterns patterns : partitions) {
            double chance = 1 - 1.0 / patterns.alphabet().states();
            for (int index = 0; index < patterns.count(); index++) {
                proceed.run();
                int pattern = index;
                int[] sets = Arrays.stream(taxa)
                        .map(taxon -> patterns.alphabet().stateSet(patterns.code(pattern, taxon)))
                        .toArray();
                for (int j = 1; j < sets.length; j++) {
                    for (int i = 0; i < j && Integer.bitCount(sets[j]) == 1; i++) {
                        if (Integer.bitCount(sets[i]) == 1) {
                            byChance[j][i] += chance * patterns.weight(pattern);
                            differences[j][i] += sets[i] == sets[j] ? 0 : patterns.weight(pattern);
                        }
                    }
                }
            }
        }
        double farthest = -Math.log(1 - SATURATED);
        double[][] distances = new double[taxa.length][taxa.length];
        for (int j = 1; j < taxa.length; j++) {
            for (int i = 0; i < j; i++) {
                distances[j][i] = byChance[j][i] == 0
                        ? farthest
                        : -Math.log(1 - Math.min(SATURATED, differences[j][i] / byChance[j][i]));
                distances[i][j] = distances[j][i];
            }
        }
        for (int j = 1; j < taxa.length; j++) {
            for (int i = 0; i < j; i++) {
                for (int k = 0; k < taxa.length && byChance[j][i] == 0; k++) {
                    distances[j][i] = Math.min(distances[j][i], distances[j][k] + distances[i][k]);
                }
                distances[i][j] = distances[j][i];
            }
        }
        return distances;
    }
}
