package org.varve.inference.likelihood;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Partition;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.ParameterSpace;
import org.varve.phylo.UnrootedEdges;

/**
 * The quantities on which the likelihood of one clock's data depends, on scales where it is nearly quadratic: the
 * transformed length of each unrooted edge, then the coordinates of the substitution parameters, then the log
 * relative rate of each partition if there are several.
 */
public final class Axes {
    private static final int MOST_EDGES_ALL_TIED = 200;
    private static final int REACH = 4;
    private static final int[] NONE = {};

    final int clock;
    final UnrootedEdges edges;
    final int[] partitions;
    final int[] coordinates;
    final RelativeRates relativeRates;

    /** The index of the parameter that holds the partitions' shares, or -1. */
    final int shares;

    /** The axes of the linked parameters that no other clock's partitions have. */
    final int[] linkedAxes;

    /** The rising indices of the free rates that moves on the surrogate may change. */
    final int[] followed;

    /** The axes of the parameters that no move on the surrogate changes. */
    private final BitSet held = new BitSet();

    /** The axes of all linked parameters. */
    private final BitSet linked = new BitSet();

    final Neighbourhoods neighbourhoods;
    private final Map<Integer, int[]> axesOfPartition = new HashMap<>();

    private final LengthScale[] lengthScales;

    /** For each parameter that the data see, its axes. */
    private final int[][] axesOfParameter;

    Axes(
            Model model,
            ParameterSpace space,
            int clock,
            BitSet taxa,
            IntFunction<LengthScale> scaleOfEdge,
            int[] followed) {
        this.clock = clock;
        this.followed = followed;
        edges = new UnrootedEdges(model.topology(), taxa);
        lengthScales = IntStream.range(0, edges.count()).mapToObj(scaleOfEdge).toArray(LengthScale[]::new);
        neighbourhoods = new Neighbourhoods(model.topology(), edges);
        List<Partition> all = model.partitions();
        partitions = model.data().partitionsOf(clock);
        axesOfParameter = new int[space.count()][];
        Arrays.fill(axesOfParameter, NONE);
        List<Integer> listed = new ArrayList<>();
        Links links = new Links(model);
        BitSet within = new BitSet();
        Set<ModelParameter> mixing = model.mixingParameters();
        Arrays.stream(partitions)
                .boxed()
                .flatMap(partition -> all.get(partition).model().parameters().stream())
                .distinct()
                .forEach(parameter -> {
                    int index = space.indexOf(parameter);
                    int first = edges.count() + listed.size();
                    Arrays.stream(Allocations.draws(model, parameter) ? NONE : space.coordinatesOf(index))
                            .forEach(listed::add);
                    int end = edges.count() + listed.size();
                    axesOfParameter[index] = IntStream.range(first, end).toArray();
                    linked.set(first, end, links.isLinked(parameter));
                    held.set(first, end, mixing.contains(parameter) && Arrays.binarySearch(followed, index) < 0);
                    within.set(
                            first,
                            end,
                            links.isLinked(parameter)
                                    && links.reach(List.of(parameter)).clock() == clock);
                });
        within.andNot(held);
        linkedAxes = within.stream().toArray();
        coordinates = listed.stream().mapToInt(Integer::intValue).toArray();
        relativeRates = new RelativeRates(model.data(), space);
        shares = model.data().sharesOf(clock).map(space::indexOf).orElse(-1);
        if (shares >= 0) {
            axesOfParameter[shares] = IntStream.range(firstRate(), count()).toArray();
        }
        for (int partition : partitions) {
            axesOfPartition.put(
                    partition,
                    IntStream.concat(
                                    Arrays.stream(space.indicesOf(
                                                    all.get(partition).model().parameters()))
                                            .flatMap(parameter -> Arrays.stream(axesOf(parameter))),
                                    IntStream.of(rateAxis(partition)).filter(axis -> axis >= 0))
                            .toArray());
        }
    }

    /** The axis of a partition's relative rate; -1 if it is alone on the clock. */
    int rateAxis(int partition) {
        return shares < 0 ? -1 : firstRate() + Arrays.binarySearch(partitions, partition);
    }

    /** The share of the clock's sites that have the relative rate on this axis. */
    double siteShare(int axis) {
        return relativeRates.siteShares[partitions[axis - firstRate()]];
    }

    /** The axes of the parameters that all of this clock's sites have and no others, and that moves on the surrogate may change. */
    int[] ofAllSites() {
        return IntStream.concat(
                        Arrays.stream(partitions.length == 1 ? ownAxes(partitions[0]) : NONE)
                                .filter(axis -> !isLinked(axis) && !isHeld(axis)),
                        Arrays.stream(linkedAxes))
                .toArray();
    }

    boolean isHeld(int axis) {
        return held.get(axis);
    }

    /** Whether several partitions have the parameter on this axis. */
    boolean isLinked(int axis) {
        return linked.get(axis);
    }

    /** A partition's own axes besides the edges: its substitution parameters and its relative rate. */
    int[] ownAxes(int partition) {
        return requireNonNull(axesOfPartition.get(partition));
    }

    /** How many steps apart two edges may be, and still have an entry in the precision. */
    int reach() {
        return edges.count() <= MOST_EDGES_ALL_TIED ? edges.count() : REACH;
    }

    /** Edges are tied to their neighbours and to all parameters, parameters to those of their partition, and rates to each other. */
    Precision emptyPrecision(int reach) {
        int[][] columns = new int[count()][];
        for (int edge = 0; edge < edges.count(); edge++) {
            columns[edge] = IntStream.concat(
                            Arrays.stream(neighbourhoods.around(edge, reach)).sorted(),
                            IntStream.range(edges.count(), count()))
                    .toArray();
        }
        for (int partition : partitions) {
            for (int axis : ownAxes(partition)) {
                columns[axis] = Stream.of(
                                columns[axis] == null
                                        ? IntStream.range(0, edges.count())
                                        : Arrays.stream(columns[axis]),
                                Arrays.stream(ownAxes(partition)),
                                IntStream.range(firstRate(), axis < firstRate() ? 0 : count()))
                        .flatMapToInt(some -> some)
                        .sorted()
                        .distinct()
                        .toArray();
            }
        }
        return new Precision(columns);
    }

    /** The axes of alignments, with lengths as their square roots, which makes a Poisson count's curvature constant. */
    static Axes ofAlignments(Model model, ParameterSpace space, int clock) {
        return ofAlignments(model, space, clock, NONE);
    }

    static Axes ofAlignments(Model model, ParameterSpace space, int clock, int[] followed) {
        BitSet taxa = new BitSet();
        model.partitions().stream()
                .filter(partition -> partition.clock() == clock)
                .forEach(partition -> taxa.or(partition.patterns().observedTaxa()));
        return new Axes(model, space, clock, taxa, edge -> LengthScale.SQUARE_ROOT, followed);
    }

    public int clock() {
        return clock;
    }

    public List<Integer> partitions() {
        return Arrays.stream(partitions).boxed().toList();
    }

    public UnrootedEdges edges() {
        return edges;
    }

    int firstRate() {
        return edges.count() + coordinates.length;
    }

    public int count() {
        return firstRate() + (shares < 0 ? 0 : partitions.length);
    }

    public double[] read(ChainState state) {
        return IntStream.range(0, count())
                .mapToDouble(axis -> read(state, axis))
                .toArray();
    }

    /** Where a chain is on one axis. */
    public double read(ChainState state, int axis) {
        if (axis < edges.count()) {
            double length = 0;
            for (int branch : edges.branches(axis)) {
                length += Math.exp(state.logLengths[clock][branch]);
            }
            return onScale(axis, length);
        }
        return axis < firstRate()
                ? state.coordinates[coordinates[axis - edges.count()]]
                : Math.log(relativeRates.of(partitions[axis - firstRate()], state.values));
    }

    double onScale(int edge, double length) {
        return lengthScales[edge].position().applyAsDouble(length);
    }

    /** The derivative of that by the log of the length. */
    double rise(int edge, double length) {
        return lengthScales[edge].rise().applyAsDouble(length);
    }

    int[] axesOf(int parameter) {
        return axesOfParameter[parameter];
    }
}
