package org.varve.api.model;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.api.density.Range;
import org.varve.phylo.Topology;

/** The prior on ages, placed on one topology. */
public final class Chronology {
    private final Topology topology;
    private final List<List<Ancestor>> ties;
    private final List<Calibration> calibrations;
    private final Map<String, BitSet> clades;
    private final TreePrior treePrior;
    private final List<ModelParameter> parameters;
    private final List<RelativeAge> relativeAges;
    private final Tips tips;
    private final int[] owners;
    private final Map<Ancestor, Integer> nodes = new ConcurrentHashMap<>();

    /**
     * Places the prior.
     *
     * @param ties the sets of nodes that share one age
     * @param clades the user's names for clades
     * @param parameters the tree prior's
     */
    public Chronology(
            Topology topology,
            List<List<Ancestor>> ties,
            List<Calibration> calibrations,
            Map<String, BitSet> clades,
            TreePrior treePrior,
            List<ModelParameter> parameters) {
        this(topology, ties, calibrations, clades, treePrior, parameters, List.of(), Tips.NONE);
    }

    private Chronology(
            Topology topology,
            List<List<Ancestor>> ties,
            List<Calibration> calibrations,
            Map<String, BitSet> clades,
            TreePrior treePrior,
            List<ModelParameter> parameters,
            List<RelativeAge> relativeAges,
            Tips tips) {
        this.relativeAges = relativeAges;
        this.tips = tips;
        this.topology = topology;
        this.ties = ties;
        this.calibrations = calibrations;
        this.clades = clades;
        this.treePrior = treePrior;
        this.parameters = parameters;
        owners = IntStream.range(0, topology.nodes()).toArray();
        for (List<Ancestor> tie : ties) {
            int owner = tie.stream().mapToInt(this::node).max().orElseThrow();
            tie.forEach(tied -> owners[node(tied)] = owner);
        }
    }

    public Topology topology() {
        return topology;
    }

    public List<List<Ancestor>> ties() {
        return ties;
    }

    public List<Calibration> calibrations() {
        return calibrations;
    }

    public Map<String, BitSet> clades() {
        return clades;
    }

    public TreePrior treePrior() {
        return treePrior;
    }

    public List<ModelParameter> parameters() {
        return parameters;
    }

    /** For each node, the highest-numbered node with which it shares its age: itself unless it is tied. Do not write to it. */
    public int[] owners() {
        return owners;
    }

    public boolean hasTies() {
        return !ties.isEmpty();
    }

    public int node(Ancestor ancestor) {
        return nodes.computeIfAbsent(ancestor, key -> key.in(topology));
    }

    public int node(Calibration calibration) {
        return node(calibration.ancestor());
    }

    public Chronology withCalibrations(List<Calibration> others) {
        return new Chronology(topology, ties, others, clades, treePrior, parameters, relativeAges, tips);
    }

    public List<RelativeAge> relativeAges() {
        return relativeAges;
    }

    public Chronology withRelativeAges(List<RelativeAge> others) {
        return new Chronology(topology, ties, calibrations, clades, treePrior, parameters, others, tips);
    }

    public Tips tips() {
        return tips;
    }

    public Chronology withTips(Tips others) {
        return new Chronology(topology, ties, calibrations, clades, treePrior, parameters, relativeAges, others);
    }

    /** The ages that the process's origin may have, if it has one. The root is younger. */
    public Optional<Range> origin() {
        return parameters.stream()
                .filter(parameter -> parameter.name().equals(TreePrior.ORIGIN))
                .findFirst()
                .map(origin -> origin.prior() instanceof Prior.Fixed fixed
                        ? new Range(fixed.values()[0], fixed.values()[0])
                        : ((Prior.Independent) origin.prior()).density().statedBounds());
    }

    /** The same prior on another permitted topology. */
    public Chronology on(Topology other) {
        return new Chronology(other, ties, calibrations, clades, treePrior, parameters, relativeAges, tips);
    }

    /** The tree prior's density for these values of its parameters. */
    public AgeDensity ageDensity(double[] values) {
        Set<Integer> calibrated = calibrations.stream()
                .map(calibration -> owners[node(calibration)])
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
