package org.varve.inference.moves;

import java.util.BitSet;
import java.util.List;
import org.varve.api.model.Chronology;
import org.varve.api.model.Clocks;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Ridge;
import org.varve.inference.likelihood.Reach;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Embedding;

/** Lists the moves of ages, and of the tree prior's parameters. */
record AgeOperators(Operators list) {
    /** A group costs in proportion to its size, and overlaps several others. Beyond this size it is tried less often, down to a least weight. */
    private static final double SMALL_GROUP = 3;

    private static final double LEAST_GROUP_WEIGHT = 0.2;
    private static final double LEAST_FLOW_WEIGHT = 0.4;

    /** Conjugate ages suit the bulk of the posterior. The plain moves keep these weights for the rest of it. */
    private static final double ONE_BESIDE_FLOWS = 0.4;

    private static final double GROUP_BESIDE_FLOWS = 0.1;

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
            add("all ages", "", whole, list.guides.isByNode() ? 1 : state.whole == null ? 2 : 4, Operator.Role.GLOBAL);
        }
        new LeapOperators(this).addAll(whole);
        addTreePriorMoves(chronology);
        for (int clock = 0; clocks != null && state.isRelaxed() && clock < clocks.count(); clock++) {
            new ClockOperators(list, clocks, clock).addAll();
        }
    }

    /** Under a strict clock, the rate can make up for a scaling only if no tip has an age. */
    Reach reach(Scaling scaling) {
        return scaling.keepsRates() || (list.state.tips.any && !list.state.isRelaxed()) ? Reach.ALL : Reach.NONE;
    }

    static String keeping(boolean rates) {
        return rates ? ", rates fixed" : ", lengths fixed";
    }

    private void add(String what, Object place, Scaling scaling, double weight, Operator.Role role) {
        list.add(
                what + keeping(scaling.keepsRates()),
                place,
                scaling,
                reach(scaling),
                weight,
                role,
                rivalOf(what, place, scaling.keepsRates()));
    }

    private String rivalOf(String what, Object place, boolean keepsRates) {
        return keepsRates ? list.rivalOf(what, place) : "";
    }

    private void addScalings(boolean keepsRates) {
        Model model = list.model;
        Move.Local one = Scaling.oneAge(keepsRates);
        Reach reach = keepsRates ? Reach.ALL : Reach.NONE;
        if (list.guides.isByNode()) {
            addByNode(keepsRates);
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
                keepsRates ? 1 + model.tips() / (relaxed ? 12.0 : 4.0) : model.tips() / (list.state.tips.any ? 3.0 : 1),
                Operator.Role.GROUP);
    }

    private void addByNode(boolean keepsRates) {
        Reach reach = keepsRates ? Reach.ALL : Reach.NONE;
        List<AgeFlow> flows = AgeShape.flows(list.state, list.guides, keepsRates);
        for (int k = 0; k < flows.size(); k++) {
            AgeFlow flow = flows.get(k);
            list.add(
                    "conjugate ages" + keeping(keepsRates),
                    k,
                    flow,
                    reach,
                    keepsRates ? bySize(flow.size(), LEAST_FLOW_WEIGHT) : 1,
                    Operator.Role.GROUP,
                    rivalOf("one age", flow.leader(), keepsRates));
        }
        for (int node : NodePicks.all(list.state)) {
            list.add(
                    "one age" + keeping(keepsRates),
                    node,
                    Scaling.oneAge(keepsRates).at(node),
                    reach,
                    flows.isEmpty() ? 1 : ONE_BESIDE_FLOWS,
                    Operator.Role.AGE,
                    rivalOf("one age", node, keepsRates));
        }
        double weight = !flows.isEmpty() ? GROUP_BESIDE_FLOWS : keepsRates && list.state.isRelaxed() ? 0.5 : 1;
        int number = 0;
        for (BitSet group :
                AgeGroups.of(list.model.chronology(), list.guides.typical().ages())) {
            int[] owners = group.stream().toArray();
            add(
                    "a group of ages",
                    number++,
                    new Scaling((state, random) -> owners, keepsRates, Direction.NONE),
                    weight * bySize(owners.length, LEAST_GROUP_WEIGHT),
                    Operator.Role.GROUP);
        }
    }

    private static double bySize(int size, double least) {
        return Math.min(1, Math.max(least, SMALL_GROUP / size));
    }

    private void addTreePriorMoves(Chronology chronology) {
        List<ModelParameter> parameters = chronology.parameters();
        // With fossils they cost a pass over a larger tree, and wait on which of those are ancestors.
        double share = Embedding.hasTips(list.model) && !list.model.isPriorOnly() ? 0.3 : 1;
        parameters.stream()
                .filter(ModelParameter::isFree)
                .forEach(parameter -> addTreePriorMove(parameter.name(), list.raising(parameter, 0), share));
        for (Ridge ridge : chronology.treePrior().ridges(parameters)) {
            addTreePriorMove(
                    ridge.name(),
                    ParameterMoves.inValues(list.state.space, parameters, ridge.flow()),
                    share * ridge.weight());
        }
    }

    private void addTreePriorMove(String name, Move move, double weight) {
        list.add(name, move, Reach.NONE, weight);
        AgeQuantiles withAges = new AgeQuantiles(list.state, move);
        if (list.model.isPriorOnly() && !Embedding.hasTips(list.model) && withAges.serves(list.state)) {
            list.add(name + ", quantiles fixed", withAges, Reach.ALL, weight);
        }
    }
}
