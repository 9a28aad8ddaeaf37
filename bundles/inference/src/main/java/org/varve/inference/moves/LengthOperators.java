package org.varve.inference.moves;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.inference.likelihood.ConjugateDirections;
import org.varve.inference.likelihood.LengthResponse;
import org.varve.inference.likelihood.Reach;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.ParameterSpace;
import org.varve.phylo.UnrootedEdges;

/** Lists the moves of branch lengths. */
final class LengthOperators {
    private static final String SLIDE = "position on an edge";

    /** The tries at a branch that has a likeness: from that, and of a random walk. */
    private static final double REDRAWS = 0.5;

    private static final double WALKS_BESIDE_LIKENESS = 0.12;

    private final Operators list;
    private final Efforts efforts;
    private final ChainState state;
    private final Model model;
    private final ParameterSpace space;

    LengthOperators(Operators list) {
        this.list = list;
        state = list.state;
        model = list.model;
        space = state.space;
        efforts = list.guides.efforts();
    }

    void addAll() {
        for (int index = 0; index < model.clockCount(); index++) {
            int clock = index;
            Reach reach = Reach.ofClock(clock);
            RateMoves.allLengths(state, clock, Map.of())
                    .ifPresent(move -> list.add("all lengths", clock, move, reach, 1, Operator.Role.GLOBAL));
            ConjugateDirections conjugate = list.directions.get(clock);
            int[] partitions = model.data().partitionsOf(clock);
            // The likeness of a clock's only partition does the work of these moves of its parameters.
            boolean follows = partitions.length > 1
                    || Arrays.stream(partitions)
                            .allMatch(partition ->
                                    efforts.likenesses().ofPartition(partition).isEmpty());
            Reach ofParameters = partitions.length == 1 ? Reach.ofPartition(model, partitions[0]) : reach;
            if (follows && conjugate != null && !conjugate.alongLengths().isEmpty()) {
                RateMoves.allLengths(state, clock, conjugate.alongLengths())
                        .ifPresent(move -> list.add(
                                "all lengths with substitution parameters",
                                clock,
                                move,
                                ofParameters,
                                1,
                                Operator.Role.GLOBAL));
            }
            if (GammaMoves.areNeeded(state, clock)) {
                addGammaMoves(clock);
            }
            if (follows && state.hasFreeLengths() && conjugate != null) {
                addResponses(clock, ofParameters);
            }
            if (state.hasFreeLengths() && list.guides.isByNode()) {
                addByBranch(clock);
            } else if (state.hasFreeLengths()) {
                Optional<EdgeLikenesses> known = efforts.likenesses().ofEdges(clock);
                list.add(
                        "one length",
                        clock,
                        known.map(edges -> edges.thinning(LengthMoves.walk(clock), WALKS_BESIDE_LIKENESS))
                                .orElseGet(LengthMoves.walk(clock)::sweeping),
                        reach,
                        state.tree.nodes(),
                        Operator.Role.LOCAL);
                known.ifPresent(edges -> list.add(
                        "one length, from its likeness",
                        clock,
                        edges.redraw(clock, state.tree.nodes()),
                        reach,
                        REDRAWS * state.tree.nodes(),
                        Operator.Role.LOCAL));
                list.add(
                        "one length, scaled",
                        clock,
                        LengthMoves.scale(clock).sweeping(),
                        reach,
                        model.tips() / 12.0,
                        Operator.Role.GLOBAL);
                if (model.isDated()) {
                    list.add(
                            SLIDE,
                            clock,
                            (now, step, random) -> LengthMoves.slide(
                                    now, clock, now.tree.left[now.tree.root()], now.tree.right[now.tree.root()], step),
                            Reach.NONE,
                            2,
                            Operator.Role.GLOBAL);
                }
            }
        }
    }

    private void addGammaMoves(int clock) {
        list.add(
                "one length, from the clock",
                clock,
                (now, step, random) -> GammaMoves.redraw(now, clock, random.nextInt(now.tree.nodes()), random),
                Reach.ofClock(clock),
                state.tree.nodes() / (state.tips.any ? 5.0 : 2),
                Operator.Role.LEAP);
        list.add(
                SLIDE + ", from the clock",
                clock,
                (now, step, random) -> GammaMoves.divide(
                        now, clock, now.tree.left[now.tree.root()], now.tree.right[now.tree.root()], random),
                Reach.NONE,
                1,
                Operator.Role.LEAP);
    }

    private void addResponses(int clock, Reach reach) {
        int number = 0;
        for (LengthResponse.Joint joint :
                LengthResponse.of(list.guides.expansions().get(clock), state.tree.nodes())) {
            Map<Integer, Double> weights = new TreeMap<>(joint.parameters());
            ModelParameter rate = requireNonNull(model.clocks()).rate();
            if (rate.isFree()) {
                space.raising(rate, clock)
                        .forEach((coordinate, weight) -> weights.put(coordinate, weight * joint.mean()));
            }
            list.add(
                    "substitution parameters with each length",
                    clock + " " + number++,
                    LengthMoves.weighted(clock, joint.logLengths(), Direction.of(weights)),
                    reach,
                    1,
                    Operator.Role.SUBSTITUTION);
        }
    }

    private void addByBranch(int clock) {
        Optional<UnrootedEdges> seen = list.guides.expansions().stream()
                .filter(expansion -> expansion.axes().clock() == clock)
                .map(expansion -> expansion.axes().edges())
                .findFirst();
        for (int branch = 0; branch < model.topology().root(); branch++) {
            Reach reach = seen.isPresent() && seen.get().edgeOf(branch) >= 0 ? Reach.ofClock(clock) : Reach.NONE;
            list.add(
                    "one length, scaled",
                    clock + " " + branch,
                    LengthMoves.scale(clock).at(branch),
                    reach,
                    1,
                    Operator.Role.LOCAL);
        }
        for (int edge = 0; seen.isPresent() && edge < seen.get().count(); edge++) {
            int[] path = seen.get().branches(edge);
            for (int i = 1; i < path.length; i++) {
                int first = path[i - 1];
                int second = path[i];
                list.add(
                        SLIDE,
                        clock + " " + second,
                        (now, step, random) -> LengthMoves.slide(now, clock, first, second, step),
                        Reach.NONE,
                        1,
                        Operator.Role.LOCAL);
            }
        }
    }
}
