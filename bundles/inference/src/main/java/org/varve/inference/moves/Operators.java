package org.varve.inference.moves;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.likelihood.Reach;
import org.varve.inference.state.ChainState;
import org.varve.phylo.Constraint;

/** Every move that applies to a model, with its weight. A chain has its own, since some keep working arrays. */
public final class Operators {
    /** The tries of all jumps in a sweep. Most find another topology than theirs, and cost no likelihood. */
    private static final double MOST_JUMPS = 40;

    final ChainState state;
    final Model model;
    final Guides guides;
    private final List<Operator> operators = new ArrayList<>();

    private Operators(ChainState state, Guides guides) {
        this.state = state;
        this.guides = guides;
        model = state.model;
    }

    /** The state is any of the model's. */
    public static List<Operator> of(ChainState state, Guides guides) {
        Operators list = new Operators(state, guides);
        SequenceOperators sequences = new SequenceOperators(list);
        sequences.addSubstitutionMoves();
        sequences.addLengthMoves();
        if (!list.model.trees().fixed()) {
            // On a given backbone the fossils' own moves do the work, but for the islands that constraints may leave.
            if (list.model.tipTable().fixedBackbone()) {
                list.addWalksAndRooting();
            } else {
                list.addTopologyMoves();
            }
        }
        if (list.model.isDated()) {
            new AgeOperators(list).addAll();
            new FossilOperators(list).addAll();
        }
        for (int i = 0; i < guides.jumps().size(); i++) {
            list.add(
                    "a jump between peaks",
                    i,
                    guides.jumps().get(i),
                    Reach.ALL,
                    Math.min(2, MOST_JUMPS / guides.jumps().size()),
                    Operator.Role.JUMP);
        }
        return List.copyOf(list.operators);
    }

    /** The moves that follow the exact likelihood's local shape, of the models that have free rates. */
    public static List<Operator> scoring(ChainState state, ExactLikelihood exact) {
        Operators list = new Operators(state, new Guides(List.of(), new double[0], List.of(), List.of(), true));
        new SequenceOperators(list).addScoringMoves(exact);
        return List.copyOf(list.operators);
    }

    void add(String kind, Object place, Move move, Reach reach, double weight, Operator.Role role) {
        operators.add(new Operator(
                kind,
                place.toString(),
                state.whole == null ? move : new FossilOperators.Followed(move),
                model.clockCount() == 0 ? Reach.NONE : reach,
                weight,
                role));
    }

    void add(String kind, Move move, Reach reach, double weight) {
        add(kind, "", move, reach, weight, Operator.Role.GLOBAL);
    }

    /** The name of a parameter without that of its partition. */
    static String kindOf(ModelParameter parameter) {
        return parameter.name().replaceFirst("\\(.*", "");
    }

    Direction raising(ModelParameter parameter, int component) {
        return parameter.isFree() ? Direction.of(state.space.raising(parameter, component)) : Direction.NONE;
    }

    private void addTopologyMoves() {
        TopologyMoves moves = new TopologyMoves(model, guides.hasSequences() ? model.partitions() : List.of());
        boolean relaxed = state.isRelaxed();
        boolean free = state.hasFreeLengths();
        int tips = model.tips();
        ShortEdges edges = new ShortEdges(state.tree.nodes());
        for (int clock = 0; free && clock < model.clockCount(); clock++) {
            add(
                    "one length, at a short edge",
                    clock,
                    edges.length(clock),
                    Reach.ofClock(clock),
                    3.0 * tips,
                    Operator.Role.NEIGHBOURS);
        }
        for (Regraft.Lengths rule : List.of(Regraft.Lengths.values()).subList(0, relaxed ? 3 : free ? 2 : 1)) {
            String lengths = free ? ", lengths " + rule.label : "";
            if (rule != Regraft.Lengths.CUT) {
                // At a short edge, a kept age is accepted three times as often as a drawn one, but cannot pass an older
                // uncle.
                double weight = tips * (relaxed ? 7.5 : 12);
                add(
                        "NNI" + lengths,
                        "",
                        edges.neighbours(rule, false),
                        Reach.ALL,
                        model.isDated() ? weight / 5 : weight,
                        Operator.Role.NEIGHBOURS);
                if (model.isDated()) {
                    add(
                            "NNI" + lengths + ", age kept",
                            "",
                            edges.neighbours(rule, true),
                            Reach.ALL,
                            weight * 4 / 5,
                            Operator.Role.NEIGHBOURS);
                }
            }
            if (guides.hasSequences()) {
                add(
                        "guided SPR" + lengths,
                        (Move.AtStop) (state, step, random, subtree) -> moves.guided(state, subtree, rule, random),
                        Reach.ALL,
                        (rule == Regraft.Lengths.CARRIED ? 1 : 0.4) * (relaxed ? 0.4 : 1) * tips);
            }
        }
        addWalksAndRooting();
    }

    private void addWalksAndRooting() {
        boolean relaxed = state.isRelaxed();
        boolean mayHaveIslands = model.trees().constraint().conjuncts().stream()
                .anyMatch(part -> !(part instanceof Constraint.Clade clade)
                        || (!clade.floating().isEmpty() && !isFloatingFossils(clade)));
        add(
                "several SPRs",
                (state, step, random) -> TopologyMoves.walk(state, random),
                Reach.ALL,
                mayHaveIslands || !guides.hasSequences() ? model.tips() : 0.25);
        if (model.isDated()) {
            add(
                    "new root",
                    (state, step, random) -> Rooting.cross(state, random),
                    relaxed ? Reach.NONE : Reach.ALL,
                    relaxed ? 16 : 2);
        }
    }

    /** Constraints that let the same taxa float leave no islands, as those on a backbone do. */
    private boolean isFloatingFossils(Constraint.Clade clade) {
        BitSet backbone = model.tipTable().backbone();
        return !backbone.isEmpty()
                && !clade.floating().intersects(backbone)
                && clade.floating().cardinality() + backbone.cardinality() == model.tips();
    }
}
