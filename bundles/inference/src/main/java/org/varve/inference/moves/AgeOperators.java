package org.varve.inference.moves;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.model.Chronology;
import org.varve.api.model.Clocks;
import org.varve.api.model.GammaRates;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Ridge;
import org.varve.inference.likelihood.Reach;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Embedding;

/** Lists the moves of ages, of the tree prior's parameters and of the clocks'. */
record AgeOperators(Operators list) {
    /** The weights of a leap that needs no likelihood. One that does has a sweep of its own less often, and so a higher weight. */
    private static final double LEAP_ACROSS_GAP = 0.25;

    private static final double LEAP_IN_CASE = 0.02;
    private static final double COSTLY_LEAP = 4;

    /** A group costs in proportion to its size, and overlaps several others. Beyond this size it is tried less often, down to a least weight. */
    private static final double SMALL_GROUP = 3;

    private static final double LEAST_GROUP_WEIGHT = 0.2;

    void addAll() {
        ChainState state = list.state;
        Model model = list.model;
        Chronology chronology = model.chronology();
        Clocks clocks = model.clocks();
        if (state.isRelaxed()) {
            addScalings(false);
        }
        addScalings(true);
        int[] all = NodePicks.all(state);
        Scaling.Nodes everyAge = model.hasFixedNodes() || !chronology.hasTies()
                ? (any, random) -> all
                : (now, random) -> NodePicks.all(now);
        Scaling whole = new Scaling(everyAge, true, Direction.withTime(state.space, chronology.parameters()));
        add("all ages", "", whole, 1, Operator.Role.GLOBAL);
        if (clocks != null && (state.isRelaxed() || clocks.rate().isFree())) {
            // A change of the unit of time, which only the priors can see.
            whole = new Scaling(everyAge, false, Direction.withTime(state.space, model.parameters()));
            add("all ages", "", whole, list.guides.isByNode() ? 1 : 2, Operator.Role.GLOBAL);
        }
        addLeap("the whole tree", "", whole, LEAP_ACROSS_GAP);
        IntStream.range(0, chronology.calibrations().size()).forEach(this::addLeaps);
        addTreePriorMoves(chronology);
        for (int clock = 0; clocks != null && state.isRelaxed() && clock < clocks.count(); clock++) {
            addClockMoves(clocks, clock);
        }
    }

    /** Under a strict clock, the rate can make up for a scaling only if no tip has an age. */
    private Reach reach(Scaling scaling) {
        return scaling.keepsRates() || (list.state.tips.any && !list.state.isRelaxed()) ? Reach.ALL : Reach.NONE;
    }

    private static String keeping(boolean rates) {
        return rates ? ", rates fixed" : ", lengths fixed";
    }

    private void add(String what, Object place, Scaling scaling, double weight, Operator.Role role) {
        list.add(what + keeping(scaling.keepsRates()), place, scaling, reach(scaling), weight, role);
    }

    private void addScalings(boolean keepsRates) {
        Model model = list.model;
        Move.Local one = Scaling.oneAge(keepsRates);
        Reach reach = keepsRates ? Reach.ALL : Reach.NONE;
        if (list.guides.isByNode()) {
            for (int node : NodePicks.all(list.state)) {
                list.add("one age" + keeping(keepsRates), node, one.at(node), reach, 1, Operator.Role.AGE);
            }
            int number = 0;
            for (BitSet group : AgeGroups.of(model.chronology(), list.guides.typicalAges())) {
                int[] owners = group.stream().toArray();
                add(
                        "a group of ages",
                        number++,
                        new Scaling((state, random) -> owners, keepsRates, Direction.NONE),
                        (keepsRates && list.state.isRelaxed() ? 0.5 : 1)
                                * Math.min(1, Math.max(LEAST_GROUP_WEIGHT, SMALL_GROUP / owners.length)),
                        Operator.Role.GROUP);
            }
            return;
        }
        // Where topology moves and lengths do the same work, a share of the nodes is enough.
        boolean relaxed = list.state.isRelaxed();
        double share = keepsRates
                        && relaxed
                        && list.guides.hasSequences()
                        && !model.trees().fixed()
                ? 0.5
                : 1;
        list.add(
                "one age" + keeping(keepsRates),
                "",
                one.sweeping(),
                reach,
                share * model.topology().nodes(),
                Operator.Role.AGE);
        add(
                "a group of ages",
                "",
                new Scaling(NodePicks.randomGroup(!keepsRates), keepsRates, Direction.NONE),
                keepsRates ? 1 + model.tips() / (relaxed ? 12.0 : 4.0) : model.tips(),
                Operator.Role.GROUP);
    }

    /** A node may leap alone, or have to take its descendants along, or its ancestors. */
    private void addLeaps(int calibration) {
        Map<String, Scaling.Nodes> sets = new LinkedHashMap<>();
        sets.put(
                "one node",
                (state, random) -> NodePicks.below(state, state.placement.nodes[calibration], node -> false));
        sets.put(
                "a subtree",
                (state, random) -> NodePicks.below(state, state.placement.nodes[calibration], node -> true));
        sets.put(
                "a node and its ancestors",
                (state, random) -> NodePicks.above(state, state.placement.nodes[calibration]));
        double weight = list.guides.sketches().get(calibration).bulks().size() > 1 ? LEAP_ACROSS_GAP : LEAP_IN_CASE;
        sets.forEach((what, nodes) -> {
            if (list.state.isRelaxed()) {
                addLeap(what, calibration, new Scaling(nodes, false, Direction.NONE), weight);
            }
            if (!list.state.isRelaxed() || weight == LEAP_ACROSS_GAP) {
                addLeap(what, calibration, new Scaling(nodes, true, Direction.NONE), weight);
            }
        });
    }

    private void addLeap(String what, Object place, Scaling scaling, double weight) {
        boolean rates = scaling.keepsRates();
        list.add(
                "a leap of " + what + keeping(rates),
                place,
                new Leap(scaling, list.guides.sketches()),
                reach(scaling),
                rates ? COSTLY_LEAP * weight : weight,
                Operator.Role.LEAP);
    }

    private void addTreePriorMoves(Chronology chronology) {
        List<ModelParameter> parameters = chronology.parameters();
        // With fossils they cost a pass over a larger tree, and wait on which of those are ancestors.
        double share = Embedding.hasTips(list.model) && !list.model.isPriorOnly() ? 0.3 : 1;
        parameters.stream()
                .filter(ModelParameter::isFree)
                .forEach(parameter -> list.add(parameter.name(), list.raising(parameter, 0), Reach.NONE, share));
        for (Ridge ridge : chronology.treePrior().ridges(parameters)) {
            list.add(
                    ridge.name(),
                    ParameterMoves.inValues(list.state.space, parameters, ridge.flow()),
                    Reach.NONE,
                    share * ridge.weight());
        }
    }

    private void addClockMoves(Clocks clocks, int clock) {
        // Many branches hold their spread tightly, and make it the slowest quantity of a large tree.
        double weight = list.guides.isByNode() ? Math.max(1, Math.min(3, list.model.tips() / 50.0)) : 1;
        Stream.concat(Stream.of(clocks.rate()), clocks.parameters().stream())
                .filter(ModelParameter::isFree)
                .forEach(parameter -> list.add(
                        parameter.name() + ", lengths fixed",
                        clock,
                        list.raising(parameter, clock),
                        Reach.NONE,
                        weight,
                        Operator.Role.GLOBAL));
        clocks.parameters().stream()
                .filter(ModelParameter::isFree)
                .forEach(parameter -> list.add(
                        parameter.name() + ", scores fixed",
                        clock,
                        list.state.rateDensity(clock) instanceof GammaRates
                                ? GammaMoves.keepingSpreads(clock, list.raising(parameter, clock))
                                : LengthMoves.keepingScores(
                                        clock, list.raising(parameter, clock), list.state.tree.nodes()),
                        Reach.ofClock(clock),
                        weight,
                        Operator.Role.SPREAD));
    }
}
