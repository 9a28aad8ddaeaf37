package org.varve.api.model;

import java.util.List;
import java.util.Map;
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
        List<ModelParameter> parameters) {}
