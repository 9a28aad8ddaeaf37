package org.varve.inference.trees;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.Branches;
import org.varve.api.model.Clocks;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.SequenceData;
import org.varve.api.model.TreeModel;
import org.varve.phylo.Constraint;

/** Every move that applies to a model, and how often an iteration tries it. */
final class Turns {
    /** Rounds of the moves that need no likelihood, where there is one to spare: one more for each 100 patterns. */
    private static final int FEWEST_FREE_ROUNDS = 10;

    private static final int FREE_ROUNDS = 40;

    private final List<Turn> turns = new ArrayList<>();
    private final Posterior posterior;
    private final TreeModel model;
    private final ParameterMoves parameters;
    private final boolean relaxed;
    private final int clockCount;
    private final int tips;

    private Turns(Posterior posterior, TreeState state) {
        this.posterior = posterior;
        model = posterior.model;
        parameters = new ParameterMoves(posterior);
        relaxed = posterior.branches instanceof DatedPrior prior && prior.isRelaxed(state);
        clockCount = state.lengths.length;
        tips = model.tips();
    }

    /** The state is any that has its values. */
    static List<Turn> of(Posterior posterior, TreeState state) {
        Turns builder = new Turns(posterior, state);
        builder.addSubstitutionMoves();
        builder.addLengthMoves();
        if (!posterior.model.fixed()) {
            builder.addTopologyMoves();
        }
        if (posterior.model.branches() instanceof Branches.Dated dated) {
            builder.addAgeMoves(dated);
        }
        return List.copyOf(builder.turns);
    }

    private void add(String name, int sees, double times, Turn.Move move) {
        turns.add(new Turn(name, move, sees, times));
    }

    private int seenBy(int clock) {
        return clockCount > 1 ? clock : Turn.ALL;
    }

    private boolean hasFreeLengths() {
        return relaxed || !model.isDated();
    }

    /** All of a clock's lengths, and its mean rate with them; null if neither is free. */
    private Turn.@Nullable Move allLengths(int clock) {
        Clocks clocks = model.clocks();
        Turn.Move rate = clocks == null ? proposal -> 0 : parameters.raising(clocks.rate(), clock);
        if (hasFreeLengths()) {
            return proposal -> rate.apply(proposal) + LengthMoves.scaleAll(proposal.state, clock, proposal.step);
        }
        return clocks != null && clocks.rate().isFree() ? rate : null;
    }

    private void addSubstitutionMoves() {
        ModelParameter shares = model.data() instanceof SequenceData.Alignments data ? data.shares() : null;
        for (int index = 0; index < model.partitions().size(); index++) {
            turns.addAll(SubstitutionTurns.of(posterior, index, shares, clockCount == 1 ? allLengths(0) : null));
        }
    }

    private void addLengthMoves() {
        for (int index = 0; index < clockCount; index++) {
            int clock = index;
            Turn.Move all = allLengths(clock);
            if (all != null) {
                add("all lengths", seenBy(clock), 1, all);
            }
            if (hasFreeLengths()) {
                add("one length", seenBy(clock), Turn.SWEEP, proposal -> LengthMoves.walk(proposal, clock));
                add("one length, scaled", seenBy(clock), tips / 12.0, proposal -> LengthMoves.scale(proposal, clock));
            }
        }
    }

    private void addTopologyMoves() {
        TopologyMoves moves = new TopologyMoves(model, posterior.likelihood != null);
        List<Regraft.Lengths> styles = relaxed
                ? List.of(Regraft.Lengths.values())
                : model.isDated()
                        ? List.of(Regraft.Lengths.CARRIED)
                        : List.of(Regraft.Lengths.CARRIED, Regraft.Lengths.CUT);
        if (hasFreeLengths()) {
            add("NNI at a short edge", Turn.ALL, (relaxed ? 1.5 : 2.5) * tips, moves::neighboursAtShortEdge);
        }
        for (Regraft.Lengths style : styles) {
            String lengths = hasFreeLengths()
                    ? ", lengths " + style.name().toLowerCase(Locale.ROOT).replace("rates", "by rates")
                    : "";
            if (!hasFreeLengths() || style == Regraft.Lengths.RATES) {
                add(
                        "NNI" + lengths,
                        Turn.ALL,
                        relaxed ? tips / 3.0 : 2 * tips,
                        proposal -> moves.neighbours(proposal, style));
            }
            if (moves.isGuided()) {
                add(
                        "guided SPR" + lengths,
                        Turn.ALL,
                        (style == Regraft.Lengths.CARRIED ? 1 : 0.4) * (relaxed ? 0.4 : 1) * tips,
                        proposal -> moves.guided(proposal, style));
            }
        }
        boolean mayHaveIslands = model.constraint().conjuncts().stream()
                .anyMatch(part -> !(part instanceof Constraint.Clade clade)
                        || !clade.floating().isEmpty());
        add("several SPRs", Turn.ALL, mayHaveIslands || !moves.isGuided() ? tips : 0.25, moves::walk);
        if (model.isDated()) {
            add(
                    "new root",
                    relaxed ? Turn.NONE : Turn.ALL,
                    relaxed ? 20 : 2,
                    proposal -> TopologyMoves.reroot(proposal, relaxed));
        }
    }

    private void addAgeMoves(Branches.Dated dated) {
        AgeMoves ages = new AgeMoves(2 * tips - 1);
        Turn.Move treePrior = parameters.withTime(dated.example().parameters());
        add(
                "one age, rates fixed",
                Turn.ALL,
                relaxed && posterior.likelihood != null && !model.fixed() ? tips / 2.0 : Turn.SWEEP,
                AgeMoves.keepingRates(AgeMoves::one, relaxed));
        add(
                "a group of ages, rates fixed",
                Turn.ALL,
                1 + tips / (relaxed ? 12.0 : 4.0),
                AgeMoves.keepingRates(proposal -> ages.group(proposal, false), relaxed));
        add(
                "all ages, rates fixed",
                Turn.ALL,
                1,
                AgeMoves.keepingRates(proposal -> AgeMoves.all(proposal) + treePrior.apply(proposal), relaxed));
        Clocks clocks = dated.clocks();
        for (int clock = 0; clocks != null && relaxed && clock < clockCount; clock++) {
            for (ModelParameter parameter :
                    clocks.parameters().stream().filter(ModelParameter::isFree).toList()) {
                add(
                        parameter.name() + ", scores fixed",
                        seenBy(clock),
                        1,
                        parameters.respread((DatedPrior) posterior.branches, parameter, clock));
            }
        }
        Turn.Move unit = parameters.withTime(model.parameters());
        int patterns = model.partitions().stream()
                .mapToInt(partition -> partition.patterns().count())
                .sum();
        int rounds = posterior.likelihood == null ? 1 : Math.min(FREE_ROUNDS, FEWEST_FREE_ROUNDS + patterns / 100);
        for (int round = 0; round < rounds; round++) {
            dated.example().parameters().stream()
                    .filter(ModelParameter::isFree)
                    .forEach(parameter -> add(parameter.name(), Turn.NONE, 1, parameters.raising(parameter, 0)));
            if (clocks != null && (relaxed || clocks.rate().isFree())) {
                add("all ages, lengths fixed", Turn.NONE, 2, proposal -> AgeMoves.all(proposal) + unit.apply(proposal));
            }
            if (clocks != null && relaxed) {
                add("one age, lengths fixed", Turn.NONE, Turn.SWEEP, AgeMoves::one);
                add("a group of ages, lengths fixed", Turn.NONE, tips, proposal -> ages.group(proposal, true));
                IntStream.range(0, clockCount).forEach(clock -> {
                    add("the root's place", Turn.NONE, 2, proposal -> LengthMoves.slideRoot(proposal, clock));
                    Stream.concat(Stream.of(clocks.rate()), clocks.parameters().stream())
                            .filter(ModelParameter::isFree)
                            .forEach(parameter ->
                                    add(parameter.name(), Turn.NONE, 1, parameters.raising(parameter, clock)));
                });
            }
        }
    }
}
