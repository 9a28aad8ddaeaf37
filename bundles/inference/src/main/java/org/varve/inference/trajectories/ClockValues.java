package org.varve.inference.trajectories;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.varve.api.model.Clocks;
import org.varve.api.model.LognormalRates;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Journal;
import org.varve.inference.state.ParameterSpace;

/** The clocks' free parameters along a trajectory. Their priors are plug-ins, so derivatives are differences. */
final class ClockValues {
    private static final double NUDGE = 1e-5;

    /** Those of a state that it moves. */
    final int[] free;

    private final Clocks clocks;
    private final ParameterSpace space;
    private final int[] parameters;

    /** By clock, where its mean rate and then its other parameters are among the values. */
    private final int[][] indices;

    private final Journal journal = new Journal();
    private final double[] coordinates;
    private final double[] values;

    ClockValues(ChainState typical) {
        clocks = requireNonNull(typical.model.clocks());
        space = typical.space;
        parameters = space.indicesOf(clocks.allParameters());
        free = Arrays.stream(parameters)
                .flatMap(parameter -> Arrays.stream(space.coordinatesOf(parameter)))
                .toArray();
        indices = new int[clocks.count()][];
        Arrays.setAll(indices, clock -> space.valuesOf(clocks.allParameters(), clock));
        coordinates = typical.coordinates.clone();
        values = typical.values.clone();
    }

    /** Takes the free coordinates, which begin {@code at} some place. False if they are beyond the range of numbers. */
    boolean set(double[] position, int at) {
        for (int k = 0; k < free.length; k++) {
            coordinates[free[k]] = position[at + k];
        }
        boolean inRange = true;
        for (int parameter : parameters) {
            inRange &= space.updateValues(parameter, coordinates, values, journal);
        }
        journal.commit();
        return inRange;
    }

    double logMean(int clock) {
        return Math.log(values[indices[clock][0]]);
    }

    double variance(int clock) {
        int[] own = indices[clock];
        double[] others = new double[own.length - 1];
        Arrays.setAll(others, k -> values[own[k + 1]]);
        return ((LognormalRates) clocks.model().density(values[own[0]], others).orElseThrow()).variance();
    }

    /** The derivatives by the free coordinates, of their prior and of what each clock's rates make of them. */
    void pullBack(RateScores[] rates, double[] slopes, int at) {
        for (int k = 0; k < free.length; k++) {
            int parameter = space.parameterAt(free[k]);
            int clock = k % rates.length;
            double here = linearised(parameter, clock, rates[clock]);
            double coordinate = coordinates[free[k]];
            coordinates[free[k]] += NUDGE;
            space.updateValues(parameter, coordinates, values, journal);
            slopes[at + k] = (linearised(parameter, clock, rates[clock]) - here) / NUDGE;
            coordinates[free[k]] = coordinate;
            journal.rollBack(0);
        }
    }

    private double linearised(int parameter, int clock, RateScores own) {
        return space.logPrior(parameter, values)
                + space.logJacobian(parameter, values)
                + own.logMeanSlope * logMean(clock)
                + own.logVarianceSlope * Math.log(variance(clock));
    }
}
