package org.varve.inference.moves;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.varve.api.likelihood.ProcessKind;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Partition;
import org.varve.api.model.Ridge;
import org.varve.api.model.SiteModel;
import org.varve.inference.likelihood.ConjugateDirections;
import org.varve.inference.likelihood.FreeRates;
import org.varve.inference.likelihood.Links;
import org.varve.inference.likelihood.Reach;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.ParameterSpace;
import org.varve.phylo.Ascertainment;

/** Lists the moves of substitution parameters and of partitions' rates. */
final class SubstitutionOperators {
    /** The weight of a move along one coordinate, where conjugate directions span them all. */
    private static final double BESIDE_CONJUGATES = 0.3;

    /** The tries at a partition that has a likeness: from that, and of a random walk. */
    private static final double PARTITION_REDRAWS = 1.7;

    private static final double PARTITION_WALKS = 0.4;

    /** A tour costs some tens of likelihoods, and the tree moves away from that of the fit. So there are more draws, and far more walks. */
    private static final double BESIDE_TOUR = 1.8;

    private static final String JUMP = "model jump";

    private final Operators list;
    private final ChainState state;
    private final Model model;
    private final ParameterSpace space;
    private final Links links;

    /** The parameters that a surrogate must not move. */
    private final Set<ModelParameter> held;

    private final Map<Integer, ConjugateDirections> directions;

    SubstitutionOperators(Operators list) {
        this.list = list;
        state = list.state;
        model = list.model;
        space = state.space;
        links = new Links(model);
        directions = list.directions;
        held = list.guides.expansions().isEmpty() ? Set.of() : FreeRates.heldBy(model, list.guides.expansions());
    }

    void addAll() {
        for (int partition = 0; partition < model.partitions().size(); partition++) {
            Optional<PartitionLikeness> likeness =
                    list.guides.efforts().likenesses().ofPartition(partition);
            if (likeness.isPresent()) {
                PartitionVariables variables =
                        PartitionVariables.of(state, links, partition).orElseThrow();
                addParameters(partition, variables.parameters);
                addLikeness(partition, likeness.get(), variables);
            } else {
                addParameters(partition, List.of());
                addRate(partition);
            }
        }
        directions.forEach((clock, conjugate) -> {
            List<Map<Integer, Double>> together = conjugate.within(ConjugateDirections.LINKED);
            for (int k = 0; k < together.size(); k++) {
                list.add(
                        "linked parameters together",
                        clock + " " + k,
                        Direction.of(together.get(k)),
                        Reach.ofClock(clock),
                        1,
                        Operator.Role.SUBSTITUTION);
            }
        });
    }

    private void addLikeness(int partition, PartitionLikeness likeness, PartitionVariables variables) {
        double tries = directions.isEmpty() ? BESIDE_TOUR : 1;
        Reach reach = Reach.ofPartition(model, partition);
        list.addForPartition(
                "substitution parameters, from their likeness",
                "",
                partition,
                likeness.redraw(variables),
                reach,
                tries * PARTITION_REDRAWS,
                Operator.Role.REDRAW);
        list.addForPartition(
                "substitution parameters, along their likeness",
                "",
                partition,
                likeness.walk(variables),
                reach,
                tries * tries * PARTITION_WALKS,
                Operator.Role.WALK);
    }

    private void add(String kind, String place, int partition, Move move, double weight) {
        list.addForPartition(kind, place, partition, move, Reach.ofPartition(model, partition), weight);
    }

    /** The index among the values of the label of a model that jumps, or -1. */
    static int label(SiteModel sites, ParameterSpace space) {
        return sites.jump()
                .map(jump -> space.firstValue(space.indexOf(sites.parameters().get(0))) + jump.label())
                .orElse(-1);
    }

    /** A model's own move, which leaves linked parameters alone, and so reaches one partition. */
    private Move unlinked(SiteModel sites, Ridge.Flow flow) {
        return ParameterMoves.inValues(
                space,
                sites.parameters(),
                sites.parameters().stream()
                        .filter(parameter -> !links.isLinked(parameter))
                        .toList(),
                flow);
    }

    /** An expansion knows the parameters' ridges. Without one, the model's own word is taken. Those that are {@code redrawn} from a likeness need no walks. */
    private void addParameters(int partition, List<ModelParameter> redrawn) {
        SiteModel sites = model.partitions().get(partition).model();
        ConjugateDirections conjugate =
                directions.get(model.partitions().get(partition).clock());
        int label = label(sites, space);
        for (ModelParameter parameter : sites.parameters()) {
            boolean moves = parameter.isFree()
                    && !held.contains(parameter)
                    && !redrawn.contains(parameter)
                    && links.leads(partition, parameter)
                    && space.firstValue(space.indexOf(parameter)) != label;
            for (int component = 0; moves && component < parameter.size(); component++) {
                list.addForPartition(
                        Operators.kindOf(parameter),
                        " " + component,
                        partition,
                        list.raising(parameter, component),
                        links.reach(List.of(parameter)),
                        conjugate == null || links.isLinked(parameter) ? 1 : BESIDE_CONJUGATES);
            }
        }
        sites.jump()
                .ifPresent(jump -> add(
                        JUMP,
                        "",
                        partition,
                        unlinked(sites, (values, step, random) -> jump.propose(values, random)),
                        10));
        int number = 0;
        if (conjugate != null) {
            for (Map<Integer, Double> weights :
                    redrawn.isEmpty() ? conjugate.within(partition) : List.<Map<Integer, Double>>of()) {
                add("substitution parameters together", " " + number++, partition, Direction.of(weights), 1);
            }
        } else {
            List<ModelParameter> led = sites.parameters().stream()
                    .filter(parameter -> links.leads(partition, parameter))
                    .toList();
            for (Ridge ridge : sites.ridges()) {
                Move along = ParameterMoves.inValues(space, sites.parameters(), led, ridge.flow());
                if (!ridge.raisesRate()
                        && (redrawn.isEmpty() || !redrawn.containsAll(Probes.moved(led, along, state)))) {
                    list.addForPartition(
                            ridge.name(), " " + number++, partition, along, links.reach(led), ridge.weight());
                }
            }
        }
    }

    private void addRate(int partition) {
        Partition own = model.partitions().get(partition);
        ModelParameter shares = model.data().sharesOf(own.clock()).orElse(null);
        if (shares == null) {
            // Alone on its clock, its rate is that of all the clock's lengths.
            RateMoves.allLengths(state, own.clock(), Map.of())
                    .filter(any -> own.model().kind() == ProcessKind.MORPHOLOGY && !directions.containsKey(own.clock()))
                    .ifPresent(rate -> addRidgesWithRate(partition, rate));
            return;
        }
        int place = model.data().placeOnClock(partition);
        Direction raising = list.raising(shares, place);
        Optional<Move> lengths = RateMoves.allLengths(state, own.clock(), Map.of());
        if (lengths.isEmpty()) {
            list.add("partition rate", own.name(), raising, Reach.ALL, 1, Operator.Role.GLOBAL);
            return;
        }
        int share = space.firstValue(space.indexOf(shares)) + place;
        Move rate = ParameterMoves.partitionRate(share, raising, lengths.get());
        ConjugateDirections conjugate = directions.get(own.clock());
        add("partition rate", "", partition, rate, conjugate == null ? 2 : BESIDE_CONJUGATES);
        if (conjugate != null) {
            Map<Integer, Double> weights = space.raising(shares, place);
            weights.putAll(conjugate.alongRate(partition));
            add(
                    "partition rate with its parameters",
                    "",
                    partition,
                    ParameterMoves.partitionRate(share, Direction.of(weights), lengths.get()),
                    2);
            return;
        }
        addRidgesWithRate(partition, rate);
    }

    private void addRidgesWithRate(int partition, Move rate) {
        SiteModel sites = model.partitions().get(partition).model();
        sites.ridges().stream().filter(Ridge::raisesRate).forEach(ridge -> {
            Move along = unlinked(sites, ridge.flow());
            add(
                    ridge.name(),
                    "",
                    partition,
                    (now, step, random) -> {
                        double logRatio = along.apply(now, step, random);
                        return logRatio > Move.REJECT ? logRatio + rate.apply(now, step, random) : logRatio;
                    },
                    ridge.weight());
            if (model.partitions().get(partition).patterns().ascertainment() != Ascertainment.NONE) {
                add(ridge.name() + ", by a leap", "", partition, leap(along, rate, sites.categories()), ridge.weight());
            }
        });
    }

    /**
     * Under Mkv, a gamma shape near 0 leaves one category that varies, which fits as equal rates do, and makes a second peak. Saturation
     * lets the rate that the variable characters see change somewhat more than their second moment.
     */
    private static Move leap(Move shape, Move rate, int categories) {
        return (state, ignored, random) -> {
            double step = Math.log(categories) * random.nextDouble(-1, 1);
            double logRatio = shape.apply(state, step, random);
            return logRatio > Move.REJECT
                    ? logRatio + rate.apply(state, step * random.nextDouble(1, 1.4), random)
                    : logRatio;
        };
    }
}
