package org.varve.simulation;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.varve.api.likelihood.Eigensystem;
import org.varve.api.likelihood.SiteProcess;
import org.varve.domain.SiteEvolver;
import org.varve.phylo.DiscreteCharacter;
import org.varve.phylo.Topology;

/** Evolves morphology under Mk or, by drawing each character until it varies, under Mkv. */
final class CharacterEvolver {

    private CharacterEvolver() {}

    /** Each tip's states. */
    static byte[][] evolve(Topology topology, Truth.Segment segment, RandomGenerator random) {
        Map<DiscreteCharacter, SiteEvolver> evolvers = new HashMap<>();
        byte[][] rows = new byte[topology.tips()][segment.sites()];
        byte[] byNode = new byte[topology.nodes()];

        for (int site = 0; site < segment.sites(); site++) {
            DiscreteCharacter character = segment.characters().at(site);
            SiteEvolver evolver = evolvers.computeIfAbsent(
                    character, kind -> new SiteEvolver(topology, segment.lengths(), process(kind, segment.process())));
            segment.evolve(evolver, 0, byNode, random);
            showHighestState(byNode, character, segment.scored());
            for (int tip = 0; tip < rows.length; tip++) {
                rows[tip][site] = byNode[tip];
            }
        }
        return rows;
    }

    /** A reader takes k from the highest symbol. So the states are named anew, in a way that the model cannot tell. */
    private static void showHighestState(byte[] byNode, DiscreteCharacter character, BitSet scored) {
        int last = character.states() - 1;
        int highest = scored.stream().map(tip -> byNode[tip]).max().orElse(last);
        int lowest = scored.stream().map(tip -> byNode[tip]).min().orElse(last);
        for (int node = 0; node < byNode.length; node++) {
            if (!character.ordered()) {
                byNode[node] = (byte) ((byNode[node] + last - highest) % character.states());
            } else if (last - lowest > highest) {
                byNode[node] = (byte) (last - byNode[node]);
            }
        }
    }

    /** The cosines of a discrete transform are eigenvectors of both the ordered and the unordered rate matrix. */
    static SiteProcess process(DiscreteCharacter character, SiteProcess rates) {
        int k = character.states();
        double[] frequencies = new double[k];
        double[] values = new double[k];
        double[] vectors = new double[k * k];
        double[] inverse = new double[k * k];
        Arrays.fill(frequencies, 1.0 / k);
        for (int m = 0; m < k; m++) {
            values[m] = -k / (k - 1.0) * (character.ordered() ? 1 - Math.cos(Math.PI * m / k) : Math.min(1, m));
            for (int i = 0; i < k; i++) {
                vectors[i * k + m] = Math.sqrt((m == 0 ? 1.0 : 2.0) / k) * Math.cos(Math.PI * m * (i + 0.5) / k);
                inverse[m * k + i] = vectors[i * k + m];
            }
        }
        Eigensystem system = new Eigensystem(frequencies, values, vectors, inverse);
        List<SiteProcess.Component> components = rates.components().stream()
                .map(component -> new SiteProcess.Component(component.weight(), component.rate(), system))
                .toList();
        return new SiteProcess(components, frequencies, 0);
    }
}
