package org.varve.inference.moves;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.varve.api.model.Chronology;
import org.varve.api.model.Clocks;
import org.varve.api.model.Partition;
import org.varve.api.model.Ridge;
import org.varve.inference.likelihood.Reach;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.WholeTree;

/** Lists the moves of a model with a table of tips. */
record FossilOperators(Operators list) {
    /** The tries in a sweep for each fossil without characters. Such sweeps are many, since they need no likelihood. */
    private static final double HANGING_SHARE = 0.4;

    private static final int TURNS = 4;

    /** A move, after which the whole tree follows the core. */
    record Followed(Move move) implements Move.Around {

        @Override
        public double apply(ChainState state, double step, RandomGenerator random) {
            WholeTree whole = requireNonNull(state.whole);
            whole.begin();
            double logRatio = move.apply(state, step, random);
            return logRatio > REJECT ? logRatio + whole.follow(random) : logRatio;
        }
    }

    void addAll() {
        ChainState state = list.state;
        if (!list.model.tipTable().isEmpty()) {
            FossilMoves moves = new FossilMoves(state, new FossilPicks(state, false));
            Reach reach = reachOf(moves);
            addMoves(moves, "a fossil", "", 1.6, reach);
            addGuided(moves, reach);
            if (list.model.chronology().treePrior().hasSampledAncestors() && moves.picks.loose.length > 0) {
                add(
                        "a fossil to another age and place",
                        (now, step, random) -> moves.redate(now, random),
                        reach,
                        3.0 * moves.picks.uncertain.length,
                        Operator.Role.LEAP);
            }
        }
        if (state.tips.any && !list.model.chronology().hasTies()) {
            addStretches();
            KeepingPaths.taxaWithPaths(state).ifPresent(sequenced -> new PathOperators(list, sequenced).addAll());
        }
        if (state.whole != null) {
            addHanging(new FossilMoves(state, new FossilPicks(state, true)));
        }
    }

    /** Tips without molecules leave the paths between the others as they are. */
    private Reach reachOf(FossilMoves moves) {
        boolean sequenced = Arrays.stream(KeepingPaths.sequenced(list.model))
                .anyMatch(taxa -> IntStream.concat(Arrays.stream(moves.picks.loose), Arrays.stream(moves.picks.fossils))
                        .anyMatch(taxa::get));
        return sequenced || !list.guides.hasSequences() ? Reach.ALL : Reach.MORPHOLOGY;
    }

    /** The rates of extinction and of fossils wait on how many fossils are tips, and those on the rates. So they take turns. */
    private void addHanging(FossilMoves moves) {
        ChainState state = list.state;
        // A few fossils cost little beside the core, and each of them weighs more.
        double share = HANGING_SHARE + (list.guides.hasSequences() ? 4.0 : 1.0) / moves.picks.loose.length;
        Chronology chronology = list.model.chronology();
        // Beside a surrogate the fossils are the slowest part, and beside kept partials their sweeps are many anyway.
        int turns = list.model.isPriorOnly() ? TURNS : list.guides.isByNode() ? 2 * TURNS : 1;
        for (int turn = 0; turn < turns; turn++) {
            String place = turn == 0 ? "" : "turn " + turn;
            addMoves(moves, "a fossil without characters", place, share, Reach.NONE);
            for (Ridge ridge :
                    turn == 0 ? List.<Ridge>of() : chronology.treePrior().ridges(chronology.parameters())) {
                list.add(
                        ridge.name(),
                        place,
                        ParameterMoves.inValues(state.space, chronology.parameters(), ridge.flow()),
                        Reach.NONE,
                        ridge.weight(),
                        Operator.Role.GLOBAL);
            }
        }
        add(
                "a fossil without characters past a split",
                (now, step, random) -> moves.trade(now, random),
                state.isRelaxed() ? Reach.NONE : Reach.ALL,
                (turns == 1 ? 3 : 1) * (1 + share * moves.picks.loose.length / 4),
                Operator.Role.LEAP);
        Move.Local one = Scaling.oneAge(false);
        list.add(
                "the root above fossils without characters",
                (now, step, random) -> {
                    WholeTree whole = requireNonNull(now.whole);
                    int root = whole.state.tree.root();
                    return whole.isAdded(root) ? one.apply(whole.state, root, step) : Move.SKIP;
                },
                Reach.NONE,
                turns == 1 ? 3 : 1);
    }

    private void add(String kind, Move move, Reach reach, double weight, Operator.Role role) {
        add(kind, "", move, reach, weight, role);
    }

    private void add(String kind, String place, Move move, Reach reach, double weight, Operator.Role role) {
        if (weight > 0) {
            list.add(kind, place, move, reach, weight, role);
        }
    }

    private void addMoves(FossilMoves moves, String what, String place, double share, Reach reach) {
        double loose = share * moves.picks.loose.length;
        double uncertain = place.isEmpty() ? share * moves.picks.uncertain.length : 0;
        add(
                "the age of " + what,
                place,
                moves::age,
                list.state.isRelaxed() ? Reach.NONE : reach,
                uncertain,
                Operator.Role.AGE);
        if (list.model.chronology().treePrior().hasSampledAncestors() && moves.picks.fossils.length > 0) {
            add(
                    what + " to or from an ancestor",
                    place,
                    (state, step, random) -> moves.flip(state, random),
                    reach,
                    share * moves.picks.flipping.length / 2,
                    Operator.Role.LEAP);
            add(
                    what + " onto or off a lineage",
                    place,
                    (state, step, random) -> moves.sprout(state, random),
                    reach,
                    loose / 2,
                    Operator.Role.LEAP);
            add(
                    what + " along its descendants' lineage",
                    place,
                    moves::drift,
                    reach,
                    loose == 0 ? 0 : uncertain / 2,
                    Operator.Role.LOCAL);
        }
        add(
                what + " to a lineage nearby",
                place,
                (state, step, random) -> moves.hop(state, random),
                reach,
                list.model.chronology().treePrior().hasSampledAncestors() ? loose * (isGuided(moves) ? 0.25 : 1.5) : 0,
                Operator.Role.LEAP);
        add("a slide of " + what, place, moves::slide, reach, loose / 2, Operator.Role.LOCAL);
        add(
                what + " to another lineage",
                place,
                (state, step, random) -> moves.exchange(state, random),
                reach,
                place.isEmpty() ? loose * (isGuided(moves) ? 0.1 : 0.5) : 0,
                Operator.Role.LEAP);
    }

    private boolean isGuided(FossilMoves moves) {
        return !moves.picks.hanging && list.guides.hasSequences();
    }

    /** Only the partitions in which fossils have characters can say where those belong. */
    private void addGuided(FossilMoves moves, Reach reach) {
        List<Partition> telling = list.model.partitions().stream()
                .filter(partition -> Arrays.stream(moves.picks.loose)
                        .anyMatch(partition.patterns().observedTaxa()::get))
                .toList();
        if (isGuided(moves) && !telling.isEmpty()) {
            TopologyMoves guide = new TopologyMoves(list.model, telling);
            add(
                    "guided SPR of a fossil",
                    (state, step, random) -> {
                        int subtree = moves.picks.subtree(state, random);
                        return subtree < 0 ? Move.SKIP : guide.reattach(state, subtree, random);
                    },
                    reach,
                    4.0 * moves.picks.loose.length,
                    Operator.Role.LEAP);
        }
    }

    /** Where tips have ages, a scaling about 0 soon puts some node below one. */
    private void addStretches() {
        Clocks clocks = list.model.clocks();
        Direction rates =
                clocks == null ? Direction.NONE : Direction.withTime(list.state.space, List.of(clocks.rate()));
        Reach reach = list.state.isRelaxed() ? Reach.NONE : Reach.ALL;
        double weight = list.state.isRelaxed() ? 0.15 : 1;
        list.add(
                "all ages above their tips", Scaling.aboveTips(Direction.NONE, list.state.tree.nodes()), reach, weight);
        if (rates.coordinates().length > 0) {
            list.add(
                    "all ages above their tips, with the rates",
                    Scaling.aboveTips(rates, list.state.tree.nodes()),
                    reach,
                    2 * weight);
        }
    }
}
