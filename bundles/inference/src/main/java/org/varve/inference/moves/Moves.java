package org.varve.inference.moves;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.Chronology;
import org.varve.api.model.Clocks;
import org.varve.api.model.DatingModel;
import org.varve.api.model.Domain;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Partition;
import org.varve.api.model.SequenceData;
import org.varve.inference.state.ChainState;
import org.varve.phylo.UnrootedEdges;

/** Every move that applies to a model. */
public final class Moves {
    private final ChainState state;
    private final List<Move> moves = new ArrayList<>();

    private Moves(ChainState state) {
        this.state = state;
    }

    /** Moves for one chain; {@code edges} are those that the data see on each clock. */
    public static List<Move> of(ChainState state, double[] typicalAges, List<UnrootedEdges> edges) {
        Moves builder = new Moves(state);
        DatingModel model = state.model;
        builder.addAgeMoves(typicalAges);
        model.chronology().parameters().forEach(parameter -> builder.addParameterMoves(parameter, true));
        Clocks clocks = model.clocks();
        for (int clock = 0; clocks != null && clock < clocks.count(); clock++) {
            builder.addClockMoves(clocks, clock, edges.isEmpty() ? null : edges.get(clock));
        }
        if (model.data() instanceof SequenceData.Alignments alignments && alignments.shares() != null) {
            builder.addParameterMoves(alignments.shares(), false);
        }
        for (Partition partition : model.partitions()) {
            partition.model().parameters().forEach(parameter -> builder.addParameterMoves(parameter, false));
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
        moves.add(new ScaleAges("all ages", state, all, ScaleAges.Keep.RATES, chronology.parameters()));
        Clocks clocks = state.model.clocks();
        if (clocks != null && (state.isRelaxed() || clocks.rate().isFree())) {
            // A change of the unit of time, which only the priors can see.
            moves.add(new ScaleAges("all ages", state, all, ScaleAges.Keep.LENGTHS, state.model.parameters()));
        }
    }

    private void addClockMoves(Clocks clocks, int clock, @Nullable UnrootedEdges edges) {
        int meanRate = state.space.indexOf(clocks.rate());
        if (state.isRelaxed() || clocks.rate().isFree()) {
            moves.add(Shift.ofAllLengths(state, clock, meanRate));
        }
        if (!state.isRelaxed()) {
            return;
        }
        for (int branch = 0; branch < state.topology.root(); branch++) {
            moves.add(Shift.ofBranch(state.topology, clock, branch));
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

    private void addParameterMoves(ModelParameter parameter, boolean agePrior) {
        int index = state.space.indexOf(parameter);
        int[] coordinates = state.space.coordinatesOf(index);
        String name = parameter.name().replaceFirst("\\(.*", "");
        for (int coordinate : coordinates) {
            moves.add(Shift.ofParameter(name, index, new int[] {coordinate}, agePrior));
        }
        if (parameter.domain() == Domain.SIMPLEX && coordinates.length > 1) {
            // All log ratios together: a move of the last component alone.
            moves.add(Shift.ofParameter(name, index, coordinates, agePrior));
        }
    }
}
