package org.varve.inference.prior;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.density.Density;
import org.varve.api.model.AgeDensity;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.api.model.TreePrior;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Changes;
import org.varve.inference.state.Placement;

/** The tree prior, the calibrations and the tips' ages: one term for each node, and the tree prior's coupling. */
public final class AgePrior {
    private final ChainState state;
    private final Placement placement;
    private final TreePrior treePrior;
    private final Calibration[] calibrations;
    private final int[] valueIndices;
    private final double[] nodeTerms;
    private final Coupling coupling;
    /** The calibrated and the uncalibrated owners of ages, besides the root. */
    private final int[][] classes = new int[2][];

    private final AgeDensity[] density = new AgeDensity[1];

    /** By tip, the density of its age. Of a site's fossils, the first has it. */
    private final @Nullable Density[] tipDensities;

    /** The youngest split or fossil and its age, where the tree prior depends on that. */
    private final int[] youngest = new int[1];

    private final double[] youngestAge = new double[1];

    AgePrior(ChainState state) {
        this.state = state;
        placement = state.placement;
        Chronology chronology = state.model.chronology();
        treePrior = chronology.treePrior();
        calibrations = chronology.calibrations().toArray(Calibration[]::new);
        valueIndices = state.space.valuesOf(chronology.parameters(), 0);
        nodeTerms = new double[state.ages.length];
        tipDensities = new Density[state.tree.tips];
        chronology
                .tips()
                .sites()
                .forEach(site -> tipDensities[site.get(0).taxon()] =
                        site.get(0).density().orElse(null));
        coupling = new Coupling(state);
    }

    /** The tree prior's density at a state's parameters, for another use than that state's own. */
    public static AgeDensity densityAt(ChainState state) {
        Chronology chronology = state.model.chronology();
        return chronology
                .treePrior()
                .density(
                        Arrays.stream(state.space.valuesOf(chronology.parameters(), 0))
                                .mapToDouble(index -> state.values[index])
                                .toArray(),
                        state.tree.root(),
                        owners(state, true),
                        owners(state, false));
    }

    private static int[] owners(ChainState state, boolean wantsCalibrated) {
        BitSet calibrated = state.placement.calibratedOwners();
        return IntStream.range(state.tree.tips, state.ages.length)
                .filter(node -> node != state.tree.root()
                        && state.placement.owners[node] == node
                        && calibrated.get(node) == wantsCalibrated)
                .toArray();
    }

    void refresh() {
        if (classes[0] == null || !state.model.hasFixedNodes()) {
            classify();
        }
        bind();
        Arrays.setAll(nodeTerms, this::nodeTerm);
        coupling.refresh(density[0]);
        state.journal.commit();
    }

    private void classify() {
        state.journal.set(classes, 0, owners(state, true));
        state.journal.set(classes, 1, owners(state, false));
    }

    private void bind() {
        double[] values = new double[valueIndices.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = state.values[valueIndices[i]];
        }
        AgeDensity bound = treePrior.density(values, state.tree.root(), classes[0], classes[1]);
        if (bound.dependsOnYoungest()) {
            findYoungest();
            bound = bound.givenYoungest(youngestAge[0]);
        }
        state.journal.set(density, 0, bound);
    }

    private boolean isYoungerThan(int node, double age) {
        return state.ages[node] < age && (!state.tree.isTip(node) || state.tips.isFossil(node));
    }

    private void findYoungest() {
        int found = state.tree.root();
        for (int node = 0; node < nodeTerms.length; node++) {
            found = isYoungerThan(node, state.ages[found]) ? node : found;
        }
        state.journal.set(youngest, 0, found);
        state.journal.set(youngestAge, 0, state.ages[found]);
    }

    private boolean movesYoungest() {
        boolean moves = state.ages[youngest[0]] != youngestAge[0];
        for (int i = 0; i < state.changes.nodes.size(); i++) {
            moves |= isYoungerThan(state.changes.nodes.get(i), youngestAge[0]);
        }
        return moves;
    }

    double update() {
        Changes changes = state.changes;
        // A product over nodes needs only their number, which no topology changes.
        boolean reclassified = changes.reshaped && (density[0].isCoupled() || treePrior.conditionsOnCalibrations());
        boolean everyNode = changes.treePrior || reclassified || (density[0].dependsOnYoungest() && movesYoungest());
        if (reclassified) {
            classify();
        }
        if (everyNode) {
            bind();
        }
        double rise = changes.nodes.size() > 0 ? RelativeAgePrior.logFactor(state) : 0;
        int first = state.tips.any ? 0 : state.tree.tips;
        int count = everyNode ? nodeTerms.length - first : changes.nodes.size();
        for (int i = 0; i < count && rise > Double.NEGATIVE_INFINITY; i++) {
            int node = everyNode ? first + i : changes.nodes.get(i);
            rise += state.journal.replace(nodeTerms, node, nodeTerm(node));
        }
        boolean coupled = density[0].isCoupled() || coupling.value() != 0;
        return coupled && count > 0 && rise > Double.NEGATIVE_INFINITY
                ? rise + coupling.update(density[0], everyNode)
                : rise;
    }

    private double nodeTerm(int node) {
        double age = state.ages[node];
        if (state.tree.isTip(node)) {
            return state.tips.isFossil(node) ? fossilTerm(node, age) : 0;
        }
        boolean root = node == state.tree.root();
        double term;
        if (state.tips.isPinned(node)) {
            term = root ? density[0].ancestralRootTerm(age) : density[0].ancestorTerm(age);
        } else {
            term = root ? density[0].rootTerm(age) : placement.owners[node] != node ? 0 : density[0].nodeTerm(age);
        }
        for (int k = placement.firstCalibration[node]; k >= 0; k = placement.nextCalibration[k]) {
            term += calibrations[k].logDensity(age);
        }
        return term;
    }

    private double fossilTerm(int tip, double age) {
        Density own = tipDensities[tip];
        return (own == null ? 0 : own.logDensity(age)) + (state.tips.isAncestor(tip) ? 0 : density[0].tipTerm(age));
    }

    double total() {
        return coupling.value() + LogPrior.sum(nodeTerms) + RelativeAgePrior.logFactor(state);
    }
}
