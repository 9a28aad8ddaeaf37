package org.varve.inference.moves;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.inference.likelihood.ConjugateDirections;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.likelihood.Reach;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Embedding;

/** Every move that applies to a model, with its weight. A chain has its own, since some keep working arrays. */
public final class Operators {
    /** The tries of all jumps in a sweep. Most find another topology than theirs, and cost no likelihood. */
    private static final double MOST_JUMPS = 40;

    /** Where fossils move, the ages mix several times as slowly as otherwise. The substitution parameters need not outrun them. */
    private static final double BESIDE_FOSSILS = 0.5;

    final ChainState state;
    final Model model;
    final Guides guides;

    /** One for each clock that has a fitted expansion. */
    final Map<Integer, ConjugateDirections> directions = new TreeMap<>();

    private final List<Operator> operators = new ArrayList<>();

    private Operators(ChainState state, Guides guides) {
        this.state = state;
        this.guides = guides;
        model = state.model;
        if (model.needsBackend()) {
            guides.expansions()
                    .forEach(expansion -> directions.put(expansion.axes().clock(), new ConjugateDirections(expansion)));
        }
    }

    /** The state is any of the model's. */
    public static List<Operator> of(ChainState state, Guides guides) {
        Operators list = new Operators(state, guides);
        new SubstitutionOperators(list).addAll();
        new LengthOperators(list).addAll();
        if (!list.model.trees().fixed()) {
            new TopologyOperators(list).addAll();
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

    /** The moves of a dated tree that keep its topology and its substitution parameters. */
    public static List<Operator> ofAgesAndLengths(ChainState state, List<CalibrationSketch> sketches) {
        Operators list =
                new Operators(state, new Guides(List.of(), Typical.UNKNOWN, sketches, List.of(), false, Efforts.EVEN));
        new LengthOperators(list).addAll();
        new AgeOperators(list).addAll();
        return List.copyOf(list.operators);
    }

    /** The moves that follow the exact likelihood's local shape, of the models that have free rates. */
    public static List<Operator> scoring(ChainState state, ExactLikelihood exact, Set<ModelParameter> exactOnly) {
        Operators list =
                new Operators(state, new Guides(List.of(), Typical.UNKNOWN, List.of(), List.of(), true, Efforts.EVEN));
        new ScoringOperators(list).addAll(exact, exactOnly);
        return List.copyOf(list.operators);
    }

    void add(String kind, Object place, Move move, Reach reach, double weight, Operator.Role role) {
        add(kind, place, move, reach, weight, role, "");
    }

    void add(String kind, Object place, Move move, Reach reach, double weight, Operator.Role role, String rival) {
        operators.add(new Operator(
                kind,
                place.toString(),
                followed(state, move),
                model.clockCount() == 0 ? Reach.NONE : reach,
                role.isOfSubstitution() && waitsForFossils() ? BESIDE_FOSSILS * weight : weight,
                role,
                rival));
    }

    /** Moves that go by node have step sizes that tell whether one that needs a likelihood is of use beside its twin with the lengths fixed. */
    String rivalOf(String what, Object place) {
        return guides.isByNode() ? Operator.id(what + AgeOperators.keeping(false), place) : "";
    }

    /** A move of substitution parameters, with the effort that the scouts asked for. */
    void addForPartition(String kind, String place, int partition, Move move, Reach reach, double weight) {
        addForPartition(kind, place, partition, move, reach, weight, Operator.Role.SUBSTITUTION);
    }

    void addForPartition(
            String kind, String place, int partition, Move move, Reach reach, double weight, Operator.Role role) {
        String name = model.partitions().get(partition).name() + place;
        add(kind, name, move, reach, weight * guides.efforts().of(Operator.id(kind, name)), role);
    }

    /** A move with what it does to the state's whole tree, if it has one. */
    static Move followed(ChainState state, Move move) {
        return state.whole == null ? move : new FossilOperators.Followed(move);
    }

    private boolean waitsForFossils() {
        return guides.hasSequences() && !model.trees().fixed() && Embedding.hasTips(model);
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
}
