package org.varve.simulation;

import java.util.random.RandomGenerator;
import org.varve.domain.SiteEvolver;
import org.varve.phylo.Topology;

/** Evolves a segment's sites down a tree. */
final class SequenceEvolver {
    private SequenceEvolver() {}

    /** Each tip's states. A process's profiles, if it has any, go to the sites in turn. */
    static byte[][] evolve(Topology topology, Truth.Segment segment, RandomGenerator random) {
        SiteEvolver evolver = new SiteEvolver(topology, segment.lengths(), segment.process());
        byte[][] sequences = new byte[topology.tips()][segment.sites()];
        byte[] byNode = new byte[topology.nodes()];
        for (int site = 0; site < segment.sites(); site++) {
            segment.evolve(
                    evolver, site % Math.max(1, segment.process().profiles().size()), byNode, random);
            for (int tip = 0; tip < sequences.length; tip++) {
                sequences[tip][site] = byNode[tip];
            }
        }
        return sequences;
    }
}
