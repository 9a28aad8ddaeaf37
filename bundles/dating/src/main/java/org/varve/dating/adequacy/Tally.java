package org.varve.dating.adequacy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.varve.phylo.Topology;

/** The statistics of one alignment, real or simulated, as its sites come, partition by partition. */
final class Tally {
    /** A gap, or an ambiguous cell. */
    static final byte UNKNOWN = -1;

    /** By taxon: over the partitions, the squared surplus of each state in the taxon, per residue. */
    final double[] strays;

    /** The running counts of states and of repeated changes, at the start and after each partition. */
    private final List<long[]> counted = new ArrayList<>(List.<long[]>of(new long[2]));

    private final Topology topology;
    private final int states;
    private final int[] sets;
    private final int[] counts;
    private final double[] shares;
    private final double[] surpluses;
    private final int[] residues;
    private long sites;
    private long cells;
    private long distinct;
    private long repeats;

    Tally(Topology topology, int states) {
        this.topology = topology;
        this.states = states;
        strays = new double[topology.tips()];
        sets = new int[topology.nodes()];
        counts = new int[states];
        shares = new double[states];
        surpluses = new double[topology.tips() * states];
        residues = new int[topology.tips()];
    }

    /** Adds a site's states, of those taxa that are known in the real site. */
    void add(byte[] site, byte[] real) {
        int seen = 0;
        int known = 0;
        Arrays.fill(counts, 0);
        for (int tip = 0; tip < residues.length; tip++) {
            if (real[tip] == UNKNOWN) {
                sets[tip] = -1;
            } else {
                sets[tip] = 1 << site[tip];
                seen |= sets[tip];
                counts[site[tip]]++;
                residues[tip]++;
                known++;
            }
        }
        sites++;
        cells += known;
        distinct += Integer.bitCount(seen);
        if (Integer.bitCount(seen) > 1) {
            repeats += steps() - (Integer.bitCount(seen) - 1L);
            addSurpluses(site, real, seen, known);
        }
    }

    /** Fitch's parsimony. */
    private int steps() {
        int steps = 0;
        for (int node = residues.length; node < sets.length; node++) {
            int left = sets[topology.left(node)];
            int right = sets[topology.right(node)];
            steps += (left & right) == 0 ? 1 : 0;
            sets[node] = (left & right) == 0 ? left | right : left & right;
        }
        return steps;
    }

    /** A taxon is set against the others at the sites that it has, so that missing genes do not make it stray. */
    private void addSurpluses(byte[] site, byte[] real, int seen, int known) {
        for (int state = 0; state < states; state++) {
            shares[state] = (double) counts[state] / known;
        }
        for (int tip = 0; tip < residues.length; tip++) {
            if (real[tip] != UNKNOWN) {
                surpluses[tip * states + site[tip]]++;
                for (int rest = seen; rest != 0; rest &= rest - 1) {
                    int state = Integer.numberOfTrailingZeros(rest);
                    surpluses[tip * states + state] -= shares[state];
                }
            }
        }
    }

    /** What one partition adds to the count behind diversity or saturation. */
    long countIn(int partition, Statistic statistic) {
        int kind = statistic == Statistic.DIVERSITY ? 0 : 1;
        return counted.get(partition + 1)[kind] - counted.get(partition)[kind];
    }

    void endPartition() {
        counted.add(new long[] {distinct, repeats});
        for (int cell = 0; cell < surpluses.length; cell++) {
            strays[cell / states] += surpluses[cell] * surpluses[cell] / Math.max(1, residues[cell / states]);
        }
        Arrays.fill(surpluses, 0);
        Arrays.fill(residues, 0);
    }

    double of(Statistic statistic) {
        return switch (statistic) {
            case DIVERSITY -> (double) distinct / sites;
            case COMPOSITION -> Math.sqrt(Arrays.stream(strays).sum() / cells);
            case SATURATION -> (double) repeats / sites;
        };
    }
}
