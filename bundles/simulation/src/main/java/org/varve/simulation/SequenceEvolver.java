package org.varve.simulation;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import org.varve.api.likelihood.Eigensystem;
import org.varve.api.likelihood.ProcessKind;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.Topology;

/** Evolves sites down a tree. */
final class SequenceEvolver {
    private SequenceEvolver() {}

    /** Each tip's states. A process's profiles, if it has any, go to the sites in turn. */
    static byte[][] evolve(Topology topology, Truth.Segment segment, RandomGenerator random) {
        SiteProcess process = segment.process();
        int states = process.states();
        List<SiteProcess.Component> components = process.components();
        double[] weights =
                components.stream().mapToDouble(SiteProcess.Component::weight).toArray();
        boolean alike = process.kind() == ProcessKind.PLAIN;
        int[] categories = new int[segment.sites()];
        Arrays.setAll(
                categories,
                site -> random.nextDouble() < process.invariant()
                        ? -1
                        : alike ? random.nextInt(weights.length) : pick(weights, 0, weights.length, random));
        IntFunction<Eigensystem> systems = site -> process.system(
                categories[site], site % Math.max(1, process.profiles().size()));
        byte[][] sequences = new byte[topology.nodes()][];
        sequences[topology.root()] = new byte[categories.length];
        for (int site = 0; site < categories.length; site++) {
            sequences[topology.root()][site] = (byte) pick(
                    categories[site] < 0
                            ? process.frequencies()
                            : systems.apply(site).frequencies(),
                    0,
                    states,
                    random);
        }
        double[][] matrices = new double[weights.length][states * states];
        for (int node = topology.root() - 1; node >= 0; node--) {
            byte[] sequence = sequences[topology.parent(node)].clone();
            boolean[] known = new boolean[matrices.length];
            for (int site = 0; site < sequence.length; site++) {
                int category = categories[site];
                if (category >= 0) {
                    if (!known[category]) {
                        systems.apply(site)
                                .transitionMatrix(
                                        components.get(category).rate() * segment.lengths()[node], matrices[category]);
                        known[category] = process.profiles().isEmpty();
                    }
                    sequence[site] = (byte) pick(matrices[category], sequence[site] * states, states, random);
                }
            }
            sequences[node] = sequence;
        }
        return Arrays.copyOf(sequences, topology.tips());
    }

    private static int pick(double[] probabilities, int first, int states, RandomGenerator random) {
        double rest = random.nextDouble() - probabilities[first];
        int state = 0;
        while (rest >= 0 && state + 1 < states) {
            rest -= probabilities[first + ++state];
        }
        return state;
    }
}
