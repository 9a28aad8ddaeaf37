package org.varve.api.model;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.phylo.Topology;

/**
 * The prior on a fixed topology's ages.
 *
 * @param owners for each node, the highest-numbered node with which it shares its age: itself unless it is tied
 * @param clades the nodes that the user named without calibrating them
 */
public record Chronology(
        Topology topology,
        int[] owners,
        List<Calibration> calibrations,
        Map<String, Integer> clades,
        TreePrior treePrior,
        List<ModelParameter> parameters) {

    public boolean hasTies() {
        return IntStream.range(0, owners.length).anyMatch(node -> owners[node] != node);
    }

    public Chronology withCalibrations(List<Calibration> others) {
        return new Chronology(topology, owners, others, clades, treePrior, parameters);
    }

    /** The tree prior's density for these values of its parameters. */
    public AgeDensity ageDensity(double[] values) {
        Set<Integer> calibrated = calibrations.stream()
                .map(calibration -> owners[calibration.node()])
                .collect(Collectors.toSet());
        int[] inner = IntStream.range(topology.tips(), topology.root())
                .filter(node -> owners[node] == node)
                .toArray();
        return treePrior.density(
                values,
                topology.root(),
                Arrays.stream(inner).filter(calibrated::contains).toArray(),
                Arrays.stream(inner).filter(node -> !calibrated.contains(node)).toArray());
    }
}
