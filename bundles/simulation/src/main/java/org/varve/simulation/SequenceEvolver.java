package org.varve.simulation;

import java.util.Arrays;
import java.util.random.RandomGenerator;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.Topology;

/** Evolves sites down a tree. */
final class SequenceEvolver {
    private SequenceEvolver() {}

    /** Each tip's states. */
    static byte[][] evolve(Topology topology, Truth.Segment segment, RandomGenerator random) {
        SiteProcess process = segment.process();
        int states = process.states();
        int[] categories = new int[segment.sites()];
        Arrays.setAll(
                categories,
                site -> random.nextDouble() < process.invariant() ? -1 : random.nextInt(process.rates().length));
        byte[][] sequences = new byte[topology.nodes()][];
        sequences[topology.root()] = new byte[categories.length];
        for (int site = 0; site < categories.length; site++) {
            sequences[topology.root()][site] = pick(process.frequencies(), 0, states, random);
        }
        double[][] matrices = new double[process.rates().length][states * states];
        for (int node = topology.root() - 1; node >= 0; node--) {
            for (int category = 0; category < matrices.length; category++) {
                process.transitionMatrix(process.rates()[category] * segment.lengths()[node], matrices[category]);
            }
            byte[] sequence = sequences[topology.parent(node)].clone();
            for (int site = 0; site < sequence.length; site++) {
                if (categories[site] >= 0) {
                    sequence[site] = pick(matrices[categories[site]], sequence[site] * states, states, random);
                }
            }
            sequences[node] = sequence;
        }
        return Arrays.copyOf(sequences, topology.tips());
    }

    private static byte pick(double[] probabilities, int first, int states, RandomGenerator random) {
        double rest = random.nextDouble() - probabilities[first];
        byte state = 0;
        while (rest >= 0 && state + 1 < states) {
            rest -= probabilities[first + ++state];
        }
        return state;
    }
}
