package org.varve.inference.moves;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntPredicate;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import org.varve.api.model.AgeDensity;
import org.varve.inference.state.ChainState;

/**
 * Moves a tree prior's parameters, and keeps each age's quantile between the calibrated ages around it. Without sequences, many ages
 * and the parameters would else hold each other in place. See "Scaling ages" in docs/methods.md.
 */
final class AgeQuantiles implements Move {
    private static final int CELLS = 128;

    /** Of the densest cell's density, so that every quantile has one age. */
    private static final double LEAST_DENSITY = 1e-6;

    private final Move parameters;
    private final int[] valueIndices;

    AgeQuantiles(ChainState state, Move parameters) {
        this.parameters = parameters;
        valueIndices = state.space.valuesOf(state.model.chronology().parameters(), 0);
    }

    /** One node's prior below the root, as a constant on each cell. The cells are narrower toward the present. */
    private static final class Outline {
        private final double root;
        private final double[] densities = new double[CELLS];
        private final double[] masses = new double[CELLS + 1];

        Outline(AgeDensity prior, double root) {
            this.root = root;
            Arrays.setAll(densities, cell -> prior.nodeTerm(edge(cell + 0.5)));
            double highest = Arrays.stream(densities).max().orElseThrow();
            for (int cell = 0; cell < CELLS; cell++) {
                densities[cell] = LEAST_DENSITY + Math.exp(densities[cell] - highest);
                masses[cell + 1] = masses[cell] + densities[cell] * (edge(cell + 1) - edge(cell));
            }
        }

        private double edge(double cell) {
            return root * cell * cell / (CELLS * CELLS);
        }

        private int cell(double age) {
            return Math.min(CELLS - 1, (int) (CELLS * Math.sqrt(age / root)));
        }

        double density(double age) {
            return densities[cell(age)];
        }

        double below(double age) {
            return masses[cell(age)] + density(age) * (age - edge(cell(age)));
        }

        double ageAt(double mass) {
            int cell = intervalOf(masses, mass);
            return edge(cell) + (mass - masses[cell]) / densities[cell];
        }
    }

    private static int intervalOf(double[] edges, double value) {
        int found = Arrays.binarySearch(edges, value);
        return Math.max(0, Math.min(edges.length - 2, found >= 0 ? found : -found - 2));
    }

    /** Whether the prior is a product over the nodes. */
    boolean serves(ChainState state) {
        AgeDensity prior = prior(state, new int[0], owners(state, node -> true));
        return !prior.isCoupled() && !prior.dependsOnYoungest();
    }

    private static int[] owners(ChainState state, IntPredicate wanted) {
        return Arrays.stream(NodePicks.all(state))
                .filter(node -> node != state.tree.root() && wanted.test(node))
                .toArray();
    }

    private AgeDensity prior(ChainState state, int[] calibrated, int[] others) {
        double[] values = Arrays.stream(valueIndices)
                .mapToDouble(index -> state.values[index])
                .toArray();
        return state.model.chronology().treePrior().density(values, state.tree.root(), calibrated, others);
    }

    @Override
    public double apply(ChainState state, double step, RandomGenerator random) {
        BitSet isCalibrated = state.placement.calibratedOwners();
        int[] calibrated = owners(state, isCalibrated::get);
        int[] others = owners(state, node -> !isCalibrated.get(node));
        double root = state.ages[state.tree.root()];
        double[] knots = DoubleStream.concat(
                        DoubleStream.of(0, root), Arrays.stream(calibrated).mapToDouble(node -> state.ages[node]))
                .sorted()
                .toArray();
        Outline before = new Outline(prior(state, calibrated, others), root);
        double logJacobian = parameters.apply(state, step, random);
        if (!Double.isFinite(logJacobian)) {
            return logJacobian;
        }
        Outline after = new Outline(prior(state, calibrated, others), root);

        for (int node : others) {
            double age = state.ages[node];
            int knot = intervalOf(knots, age);
            double stretch = (after.below(knots[knot + 1]) - after.below(knots[knot]))
                    / (before.below(knots[knot + 1]) - before.below(knots[knot]));
            double carried =
                    after.ageAt(after.below(knots[knot]) + stretch * (before.below(age) - before.below(knots[knot])));
            logJacobian += Math.log(stretch * before.density(age) / after.density(carried));
            state.setAge(node, carried);
        }
        return Double.isFinite(logJacobian) && state.deriveDurations(true) ? logJacobian : REJECT;
    }
}
