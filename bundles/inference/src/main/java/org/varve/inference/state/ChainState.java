package org.varve.inference.state;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.AgeDensity;
import org.varve.api.model.Chronology;
import org.varve.api.model.Clocks;
import org.varve.api.model.DatingModel;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.RateDensity;
import org.varve.phylo.Topology;

/**
 * Where a chain is: node ages, the log length of every branch on every clock, and the parameters' coordinates. The
 * rest is derived from those. Lengths, not rates, are the state, so that ages can move without the likelihood.
 */
public final class ChainState {
    public final DatingModel model;
    public final Topology topology;
    public final ParameterSpace space;
    public final Journal journal = new Journal();

    public final double[] ages;
    public final double[][] logLengths;
    public final double[] coordinates;

    public final double[] logDurations;
    public final double[] values;

    private final Map<Integer, List<Integer>> nodesByOwner;
    private final int[] calibrated;
    private final int[] uncalibrated;
    private final int[] agePriorValues;
    private final boolean agePriorIsFree;
    private final int[][] clockValues;
    private final int firstMeanRate;
    private final double[] logMeanRates;
    private final @Nullable RateDensity[] rateDensities;
    private final RateDensity.Fork fork = new RateDensity.Fork();
    private AgeDensity ageDensity;

    public ChainState(
            DatingModel model, ParameterSpace space, double[] ages, double[][] logLengths, double[] coordinates) {
        this.model = model;
        this.space = space;
        this.ages = ages;
        this.logLengths = logLengths;
        this.coordinates = coordinates;
        topology = model.topology();
        logDurations = new double[topology.nodes()];
        values = new double[space.valueCount()];

        Chronology chronology = model.chronology();
        int[] owners = chronology.owners();
        nodesByOwner = IntStream.range(topology.tips(), topology.nodes())
                .boxed()
                .collect(Collectors.groupingBy(node -> owners[node]));
        Set<Integer> withFossil = chronology.calibrations().stream()
                .map(calibration -> owners[calibration.node()])
                .collect(Collectors.toSet());
        int[] inner = IntStream.range(topology.tips(), topology.root())
                .filter(node -> owners[node] == node)
                .toArray();
        calibrated = Arrays.stream(inner).filter(withFossil::contains).toArray();
        uncalibrated =
                Arrays.stream(inner).filter(node -> !withFossil.contains(node)).toArray();
        agePriorValues = space.valuesOf(chronology.parameters(), 0);
        agePriorIsFree = chronology.parameters().stream().anyMatch(ModelParameter::isFree);

        Clocks clocks = model.clocks();
        clockValues = new int[model.clockCount()][];
        firstMeanRate = clocks == null ? -1 : space.firstValue(space.indexOf(clocks.rate()));
        if (clocks != null) {
            Arrays.setAll(clockValues, clock -> space.valuesOf(clocks.parameters(), clock));
        }
        logMeanRates = new double[clockValues.length];
        rateDensities = new RateDensity[clockValues.length];
        derive();
        ageDensity = newAgeDensity();
    }

    /** Derives everything from scratch. Nothing before it can be undone. */
    public void refresh() {
        derive();
        rebindAgePrior();
    }

    private void derive() {
        for (int parameter = 0; parameter < space.count(); parameter++) {
            if (!space.updateValues(parameter, coordinates, values, journal)) {
                throw new IllegalStateException(space.parameter(parameter).name() + " is beyond the range of numbers.");
            }
        }
        journal.commit();
        for (int branch = 0; branch < topology.root(); branch++) {
            logDurations[branch] = Math.log(duration(branch));
        }
        for (int clock = 0; clock < logLengths.length; clock++) {
            rebindClock(clock);
            for (int branch = 0; branch < topology.root() && !isRelaxed(); branch++) {
                logLengths[clock][branch] = logMeanRates[clock] + logDurations[branch];
            }
        }
    }

    /** Remakes the densities whose parameters a move wrote, or whose parameters were just rolled back. */
    public void rebind(Footprint footprint) {
        if (footprint.agePrior()) {
            rebindAgePrior();
        }
        if (footprint.parameters().length > 0) {
            for (int clock : footprint.clocks()) {
                rebindClock(clock);
            }
        }
    }

    public void rebindAgePrior() {
        // Without free parameters, the density never changes.
        if (agePriorIsFree) {
            ageDensity = newAgeDensity();
        }
    }

    public void rebindClock(int clock) {
        double meanRate = values[firstMeanRate + clock];
        logMeanRates[clock] = Math.log(meanRate);
        rateDensities[clock] = requireNonNull(model.clocks())
                .model()
                .density(meanRate, gather(clockValues[clock]))
                .orElse(null);
    }

    private AgeDensity newAgeDensity() {
        return model.chronology()
                .treePrior()
                .density(gather(agePriorValues), topology.root(), calibrated, uncalibrated);
    }

    private double[] gather(int[] indices) {
        double[] gathered = new double[indices.length];
        for (int i = 0; i < indices.length; i++) {
            gathered[i] = values[indices[i]];
        }
        return gathered;
    }

    /** Whether branches have rates of their own. */
    public boolean isRelaxed() {
        return rateDensities.length > 0 && rateDensities[0] != null;
    }

    public AgeDensity ageDensity() {
        return ageDensity;
    }

    public RateDensity rateDensity(int clock) {
        return requireNonNull(rateDensities[clock]);
    }

    /** The nodes that have an owner's age: itself, and any that are tied to it. */
    public IntStream sharing(int owner) {
        return requireNonNull(nodesByOwner.get(owner)).stream().mapToInt(Integer::intValue);
    }

    public double duration(int branch) {
        return ages[topology.parent(branch)] - ages[branch];
    }

    public double logRate(int clock, int branch) {
        return branch == topology.root() ? logMeanRates[clock] : logLengths[clock][branch] - logDurations[branch];
    }

    /** The branches at a node, in an object that the next call overwrites. */
    public RateDensity.Fork fork(int clock, int node) {
        int left = topology.left(node);
        int right = topology.right(node);
        fork.logRateAbove = logRate(clock, node);
        fork.durationAbove = node == topology.root() ? 0 : duration(node);
        fork.leftDuration = ages[node] - ages[left];
        fork.rightDuration = ages[node] - ages[right];
        fork.left = logLengths[clock][left] - logDurations[left];
        fork.right = logLengths[clock][right] - logDurations[right];
        return fork;
    }

    public void shift(double[] array, int index, double amount) {
        journal.set(array, index, array[index] + amount);
    }

    /** Derives the values of a move's parameters from their coordinates. False if one is out of range. */
    public boolean updateParameters(Footprint footprint) {
        for (int parameter : footprint.parameters()) {
            if (!space.updateValues(parameter, coordinates, values, journal)) {
                return false;
            }
        }
        rebind(footprint);
        return true;
    }
}
