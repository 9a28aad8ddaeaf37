package org.varve.inference.moves;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.api.model.Clocks;
import org.varve.api.model.DatingModel;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Partition;
import org.varve.api.model.SequenceData;
import org.varve.inference.likelihood.ConjugateDirections;
import org.varve.inference.likelihood.Expansion;
import org.varve.inference.state.ChainState;
import org.varve.phylo.Topology;
import org.varve.phylo.UnrootedEdges;

/** Every move that applies to a model. */
public final class Moves {
    private final ChainState state;
    private final List<Move> moves = new ArrayList<>();

    private Moves(ChainState state) {
        this.state = state;
    }

    /** Moves for one chain, given an expansion for each clock, or none. */
    public static List<Move> of(ChainState state, double[] typicalAges, List<Expansion> expansions) {
        Moves builder = new Moves(state);
        DatingModel model = state.model;
        builder.addAgeMoves(typicalAges);
        model.chronology().parameters().forEach(builder::addParameterMoves);
        Clocks clocks = model.clocks();
        for (int clock = 0; clocks != null && clock < clocks.count(); clock++) {
            builder.addClockMoves(
                    clocks,
                    clock,
                    expansions.isEmpty() ? null : expansions.get(clock).axes().edges());
        }
        for (Partition partition : model.partitions()) {
            partition.model().parameters().forEach(builder::addParameterMoves);
        }
        if (model.data() instanceof SequenceData.Alignments alignments) {
            List<ConjugateDirections> directions =
                    expansions.stream().map(ConjugateDirections::new).toList();
            for (int clock = 0; clock < directions.size(); clock++) {
                builder.addJointMoves(requireNonNull(clocks), clock, directions.get(clock));
            }
            if (alignments.shares() != null) {
                builder.addShareMoves(alignments.shares(), directions.isEmpty() ? null : directions.get(0));
            }
        }
        return builder.moves;
    }

    private void addAgeMoves(double[] typicalAges) {
        Chronology chronology = state.model.chronology();
        BitSet all = AgeGroups.all(chronology);
        Set<BitSet> groups = AgeGroups.of(chronology, typicalAges);
        for (ScaleAges.Keep keep :
                state.isRelaxed() ? List.of(ScaleAges.Keep.values()) : List.of(ScaleAges.Keep.RATES)) {
            all.stream().forEach(node -> {
                BitSet one = new BitSet();
                one.set(node);
                moves.add(new ScaleAges("one age", state, one, keep, List.of()));
            });
            groups.forEach(group -> moves.add(new ScaleAges("a group of ages", state, group, keep, List.of())));
        }
        Move whole = new ScaleAges("all ages", state, all, ScaleAges.Keep.RATES, chronology.parameters());
        moves.add(whole);
        Clocks clocks = state.model.clocks();
        if (clocks != null && (state.isRelaxed() || clocks.rate().isFree())) {
            // A change of the unit of time, which only the priors can see.
            whole = new ScaleAges("all ages", state, all, ScaleAges.Keep.LENGTHS, state.model.parameters());
            moves.add(whole);
        }
        for (Calibration calibration : chronology.calibrations()) {
            addLeaps(calibration, whole);
        }
    }

    /** A node may have to take its descendants along, or its ancestors, or the whole tree. */
    private void addLeaps(Calibration calibration, Move whole) {
        double[] logAges = Leap.logAges(calibration.density());
        if (logAges.length == 0) {
            return;
        }
        Topology topology = state.topology;
        int node = calibration.node();
        ScaleAges.Keep keep =
                state.isRelaxed() && !state.model.isPriorOnly() ? ScaleAges.Keep.LENGTHS : ScaleAges.Keep.RATES;
        Stream.of(
                        IntStream.of(node),
                        Arrays.stream(topology.preorder(node)).filter(below -> !topology.isTip(below)),
                        IntStream.iterate(node, above -> above >= 0, topology::parent))
                .map(nodes -> nodes.map(member -> state.model.chronology().owners()[member])
                        .collect(BitSet::new, BitSet::set, BitSet::or))
                .distinct()
                .forEach(owners -> moves.add(new Leap(new ScaleAges("", state, owners, keep, List.of()), logAges)));
        moves.add(new Leap(whole, logAges));
    }

    private void addClockMoves(Clocks clocks, int clock, @Nullable UnrootedEdges edges) {
        int meanRate = state.space.indexOf(clocks.rate());
        if (state.isRelaxed() || clocks.rate().isFree()) {
            moves.add(Shift.ofAllLengths("all lengths", state, clock, meanRate, Map.of()));
        }
        if (!state.isRelaxed()) {
            return;
        }
        for (int branch = 0; branch < state.topology.root(); branch++) {
            moves.add(Shift.ofBranch(state, clock, branch));
        }
        for (int edge = 0; edges != null && edge < edges.count(); edge++) {
            int[] path = edges.branches(edge);
            for (int i = 1; i < path.length; i++) {
                moves.add(new SlideAlongEdge(state.topology, clock, path[i - 1], path[i]));
            }
        }
        if (clocks.rate().isFree()) {
            moves.add(Shift.ofClockParameter(state, clock, meanRate));
        }
        for (ModelParameter parameter : clocks.parameters()) {
            if (parameter.isFree()) {
                moves.add(Shift.ofClockParameter(state, clock, state.space.indexOf(parameter)));
                moves.add(new Respread(state, clock, state.space.indexOf(parameter)));
            }
        }
    }

    private void addParameterMoves(ModelParameter parameter) {
        for (int component = 0; parameter.isFree() && component < parameter.size(); component++) {
            moves.add(Shift.ofParameters(
                    parameter.name().replaceFirst("\\(.*", ""), state, state.space.raising(parameter, component)));
        }
    }

    private void addJointMoves(Clocks clocks, int clock, ConjugateDirections directions) {
        directions
                .withinPartitions()
                .forEach(weights -> moves.add(Shift.ofParameters("substitution parameters together", state, weights)));
        // With several partitions on the clock, their own rates already follow their parameters.
        Map<Integer, Double> following =
                clocks.count() < state.model.partitions().size() ? Map.of() : directions.alongLengths();
        if (!following.isEmpty() && (state.isRelaxed() || clocks.rate().isFree())) {
            moves.add(Shift.ofAllLengths(
                    "all lengths with substitution parameters",
                    state,
                    clock,
                    state.space.indexOf(clocks.rate()),
                    following));
        }
    }

    private void addShareMoves(ModelParameter shares, @Nullable ConjugateDirections directions) {
        int meanRate = state.space.indexOf(requireNonNull(state.model.clocks()).rate());
        if (!state.isRelaxed() && !state.space.parameter(meanRate).isFree()) {
            addParameterMoves(shares);
            return;
        }
        Shift lengths = Shift.ofAllLengths("", state, 0, meanRate, Map.of());
        for (int partition = 0; partition < shares.size(); partition++) {
            int share = state.space.firstValue(state.space.indexOf(shares)) + partition;
            Map<Integer, Double> weights = state.space.raising(shares, partition);
            moves.add(new PartitionRate(
                    "a partition's rate", partition, Shift.ofParameters("", state, weights), lengths, share));
            if (directions != null) {
                weights.putAll(directions.alongRate(partition));
                moves.add(new PartitionRate(
                        "a partition's rate with its parameters",
                        partition,
                        Shift.ofParameters("", state, weights),
                        lengths,
                        share));
            }
        }
    }
}
