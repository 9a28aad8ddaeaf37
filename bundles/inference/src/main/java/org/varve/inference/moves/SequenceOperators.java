package org.varve.inference.moves;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.varve.api.likelihood.ProcessKind;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Partition;
import org.varve.api.model.Ridge;
import org.varve.api.model.SiteModel;
import org.varve.inference.likelihood.ConjugateDirections;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.likelihood.FreeRates;
import org.varve.inference.likelihood.LengthResponse;
import org.varve.inference.likelihood.Links;
import org.varve.inference.likelihood.Reach;
import org.varve.inference.likelihood.Scores;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.ParameterSpace;
import org.varve.phylo.Ascertainment;
import org.varve.phylo.UnrootedEdges;

/** Lists the moves of lengths, of substitution parameters and of partitions' rates. */
final class SequenceOperators {
    private static final String SLIDE = "position on an edge";

    /** The weight of a move along one coordinate, where conjugate directions span them all. */
    private static final double BESIDE_CONJUGATES = 0.3;

    /** The tries at a branch that has a likeness: from that, and of a random walk. */
    private static final double REDRAWS = 0.5;

    private static final double WALKS_BESIDE_LIKENESS = 0.12;

    /** The same for a partition. */
    private static final double PARTITION_REDRAWS = 1.7;

    private static final double PARTITION_WALKS = 0.4;

    /** A tour costs some tens of likelihoods, and the tree moves away from that of the fit. So there are more draws, and far more walks. */
    private static final double BESIDE_TOUR = 1.8;

    /** The share of the scoring moves that are kept for free rates that the surrogate moves, and that reach its tails. */
    private static final double SCORING_IN_CASE = 0.05;

    private static final String JUMP = "model jump";

    private final Operators list;
    private final Efforts efforts;
    private final ChainState state;
    private final Model model;
    private final ParameterSpace space;
    private final Links links;

    /** The parameters that a surrogate must not move. */
    private final Set<ModelParameter> held;

    /** One for each clock that has an expansion. */
    private final Map<Integer, ConjugateDirections> directions = new HashMap<>();

    SequenceOperators(Operators list) {
        this.list = list;
        state = list.state;
        model = list.model;
        space = state.space;
        links = new Links(model);
        efforts = list.guides.efforts();
        held = list.guides.expansions().isEmpty() ? Set.of() : FreeRates.heldBy(model, list.guides.expansions());
        if (model.needsBackend()) {
            list.guides
                    .expansions()
                    .forEach(expansion -> directions.put(expansion.axes().clock(), new ConjugateDirections(expansion)));
        }
    }

    void addLengthMoves() {
        for (int index = 0; index < model.clockCount(); index++) {
            int clock = index;
            Reach reach = Reach.ofClock(clock);
            RateMoves.allLengths(state, clock, Map.of())
                    .ifPresent(move -> list.add("all lengths", clock, move, reach, 1, Operator.Role.GLOBAL));
            ConjugateDirections conjugate = directions.get(clock);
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

    void addSubstitutionMoves() {
        for (int partition = 0; partition < model.partitions().size(); partition++) {
            Optional<PartitionLikeness> likeness = efforts.likenesses().ofPartition(partition);
            if (likeness.isPresent()) {
                PartitionVariables variables =
                        PartitionVariables.of(state, links, partition).orElseThrow();
                addParameters(partition, variables.parameters);
                double tries = directions.isEmpty() ? BESIDE_TOUR : 1;
                add(Operator.REDRAW, "", partition, likeness.get().redraw(variables), tries * PARTITION_REDRAWS);
                add(Operator.WALK, "", partition, likeness.get().walk(variables), tries * tries * PARTITION_WALKS);
            } else {
                addParameters(partition, List.of());
                addRate(partition);
            }
        }
        new TreeMap<>(directions).forEach((clock, conjugate) -> {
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

    private void add(String kind, String place, int partition, Move move, double weight) {
        add(kind, place, partition, move, Reach.ofPartition(model, partition), weight);
    }

    private void add(String kind, String place, int partition, Move move, Reach reach, double weight) {
        String name = model.partitions().get(partition).name() + place;
        list.add(kind, name, move, reach, weight * efforts.of(Operator.id(kind, name)), Operator.Role.SUBSTITUTION);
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
                add(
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
                if (!ridge.raisesRate() && !redrawn.containsAll(led)) {
                    add(
                            ridge.name(),
                            " " + number++,
                            partition,
                            ParameterMoves.inValues(space, sites.parameters(), led, ridge.flow()),
                            links.reach(led),
                            ridge.weight());
                }
            }
        }
    }

    /** One for each partition's own parameters, and one for the linked ones of those that lead with them. */
    void addScoringMoves(ExactLikelihood exact, Set<ModelParameter> exactOnly) {
        for (int index = 0; index < model.partitions().size(); index++) {
            int partition = index;
            SiteModel sites = model.partitions().get(partition).model();
            // A jump's parameters come first, and one of them is a label.
            sites.parameters().stream()
                    .skip(sites.jump().isPresent() ? 2 : 0)
                    .filter(parameter -> !sites.freeRates().isEmpty()
                            && parameter.isFree()
                            && links.leads(partition, parameter)
                            && !sites.profileWeights().equals(Optional.of(parameter)))
                    .collect(Collectors.groupingBy(links::holders, LinkedHashMap::new, Collectors.toList()))
                    .forEach((holders, parameters) -> {
                        // A step of the rates alone costs a few likelihoods, and each other coordinate adds two.
                        List<ModelParameter> rates = parameters.stream()
                                .filter(sites.freeRates()::contains)
                                .toList();
                        int categories = rates.stream()
                                .mapToInt(ModelParameter::size)
                                .max()
                                .orElse(0);
                        double share =
                                rates.isEmpty() || rates.stream().anyMatch(exactOnly::contains) ? 1 : SCORING_IN_CASE;
                        addScoring(
                                exact,
                                "free rates by their scores",
                                holders,
                                rates,
                                share * Math.min(4, categories - 1));
                        if (rates.size() < parameters.size()) {
                            addScoring(
                                    exact, "free rates and the matrix by their scores", holders, parameters, share / 2);
                        }
                    });
        }
    }

    private void addScoring(
            ExactLikelihood exact, String kind, List<Integer> holders, List<ModelParameter> parameters, double weight) {
        int[] partitions = holders.stream().mapToInt(Integer::intValue).toArray();
        if (parameters.isEmpty()
                || holders.stream()
                        .anyMatch(
                                holder -> model.partitions().get(holder).model().kind() == ProcessKind.MORPHOLOGY)) {
            return;
        }
        Optional<Move> rate = RateMoves.ofPartitions(state, partitions);
        int[] coordinates = Arrays.stream(space.indicesOf(parameters))
                .flatMap(parameter -> Arrays.stream(space.coordinatesOf(parameter)))
                .toArray();
        add(
                kind,
                " " + parameters.get(0).name(),
                partitions[0],
                new ScoringMove(new Scores(exact, partitions, coordinates, rate.isPresent()), rate),
                links.reach(parameters),
                weight);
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
