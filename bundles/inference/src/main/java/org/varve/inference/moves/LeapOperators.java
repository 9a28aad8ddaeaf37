package org.varve.inference.moves;

import java.util.List;
import java.util.stream.IntStream;
import org.varve.api.model.Calibration;
import org.varve.inference.prior.AgePrior;
import org.varve.inference.state.Embedding;
import org.varve.phylo.Topology;

/** Lists the leaps to calibrations. See "Leaps" in docs/methods.md. */
final class LeapOperators {
    /** The weights of a leap that needs no likelihood. One that does has a sweep of its own less often, and so a higher weight. */
    private static final double ACROSS_GAP = 0.25;

    private static final double IN_CASE = 0.02;
    private static final double COSTLY = 4;

    /** Among a tree prior's steps, each kind of leap moves so many ages in a sweep for each taxon, and at most so many in all. */
    private static final double AMONG_STEPS = 0.25;

    private static final double MOST_AMONG_STEPS = 64;

    /** On a surrogate, leaps with the rates fixed have this share of that. They serve where the clock is tighter than the sequences. */
    private static final double WITH_RATES = 0.25;

    private final AgeOperators ages;
    private final Operators list;
    private final List<CalibrationSketch> sketches;

    LeapOperators(AgeOperators ages) {
        this.ages = ages;
        list = ages.list();
        sketches = list.guides.sketches();
    }

    void addAll(Scaling whole) {
        add("the whole tree", "", whole, ACROSS_GAP);
        double perWidth = agesAmongSteps()
                / sketches.stream().mapToDouble(CalibrationSketch::width).sum();
        for (int calibration = 0; calibration < sketches.size(); calibration++) {
            double width = sketches.get(calibration).width();
            addTo(calibration, width > 0 ? perWidth * width : 0);
        }
    }

    /**
     * Where sequences hold the other ages, the conditional prior draws a calibrated one to the edges of their crowds. A vague calibration
     * then has several peaks, of which scouts know nothing and between which only leaps pass.
     */
    private double agesAmongSteps() {
        return !list.model.isPriorOnly()
                        && !Embedding.hasTips(list.model)
                        && AgePrior.densityAt(list.state).isCoupled()
                ? Math.min(MOST_AMONG_STEPS, AMONG_STEPS * list.model.tips())
                : 0;
    }

    /** A node may leap alone, or have to take its descendants along, or its ancestors. Each way may move so many ages in a sweep. */
    private void addTo(int index, double moved) {
        Calibration calibration = list.model.calibrations().get(index);
        Topology tree = list.model.topology();
        int own = list.model.chronology().node(calibration);
        long above = IntStream.iterate(own, node -> node != tree.root(), tree::parent)
                .count();
        addTo(
                index,
                "one node",
                (state, random) -> NodePicks.below(state, state.placement.nodes[index], node -> false),
                moved);
        addTo(
                index,
                "a subtree",
                (state, random) -> NodePicks.below(state, state.placement.nodes[index], node -> true),
                moved / Math.max(1, calibration.ancestor().taxa().cardinality() - 1));
        addTo(
                index,
                "a node and its ancestors",
                (state, random) -> NodePicks.above(state, state.placement.nodes[index]),
                moved / (1 + above));
    }

    private void addTo(int calibration, String what, Scaling.Nodes nodes, double weightAmongSteps) {
        boolean hasGap = sketches.get(calibration).bulks().size() > 1;
        double weight = hasGap ? ACROSS_GAP : IN_CASE;
        if (list.state.isRelaxed()) {
            add(what, calibration, new Scaling(nodes, false, Direction.NONE), Math.max(weight, weightAmongSteps));
        }
        double onSurrogate = list.guides.isByNode() ? WITH_RATES * weightAmongSteps / COSTLY : 0;
        if (!list.state.isRelaxed() || hasGap || onSurrogate > IN_CASE) {
            add(what, calibration, new Scaling(nodes, true, Direction.NONE), Math.max(weight, onSurrogate));
        }
    }

    private void add(String what, Object place, Scaling scaling, double weight) {
        boolean rates = scaling.keepsRates();
        list.add(
                "a leap of " + what + AgeOperators.keeping(rates),
                place,
                new Leap(scaling, sketches),
                ages.reach(scaling),
                rates ? COSTLY * weight : weight,
                Operator.Role.LEAP);
    }
}
