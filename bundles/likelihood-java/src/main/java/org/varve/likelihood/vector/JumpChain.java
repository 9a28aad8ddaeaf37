package org.varve.likelihood.vector;

import java.util.Arrays;
import org.varve.api.likelihood.Eigensystem;

/**
 * A rate matrix by uniformisation (Jensen 1953): events come at the one rate μ, and each takes a step of R = I + Q/μ, which
 * may leave the state as it is. The rows of R's powers are computed as they are needed, so it serves one thread.
 */
final class JumpChain {
    final int states;
    final double[] frequencies;
    final double eventRate;

    /** The rate at which each state is left. */
    final double[] leaving;

    /** R, by rows. */
    final double[][] steps;

    /** By first state and number of events: see {@link #after}. */
    private final double[][][] powers;

    private final int[] known;

    JumpChain(Eigensystem system) {
        states = system.states();
        frequencies = system.frequencies();
        double[] rates = system.rateMatrix();
        leaving = new double[states];
        steps = new double[states][states];
        double fastest = Double.MIN_NORMAL;
        for (int i = 0; i < states; i++) {
            for (int j = 0; j < states; j++) {
                steps[i][j] = i == j ? 0 : Math.max(0, rates[i * states + j]);
                leaving[i] += steps[i][j];
            }
            fastest = Math.max(fastest, leaving[i]);
        }
        eventRate = fastest;
        for (int i = 0; i < states; i++) {
            steps[i][i] = eventRate - leaving[i];
            for (int j = 0; j < states; j++) {
                steps[i][j] /= eventRate;
            }
        }
        powers = new double[states][8][];
        known = new int[states];
    }

    /** The probability of each state after so many events, by ways with a substitution; and, last, that of the way without. */
    double[] after(int first, int events) {
        if (events >= known[first]) {
            extend(first, events);
        }
        return powers[first][events];
    }

    private void extend(int first, int events) {
        if (events >= powers[first].length) {
            powers[first] = Arrays.copyOf(powers[first], 2 * events);
        }
        for (int k = known[first]; k <= events; k++) {
            powers[first][k] = k == 0 ? start() : next(first, powers[first][k - 1]);
        }
        known[first] = events + 1;
    }

    private double[] start() {
        double[] row = new double[states + 1];
        row[states] = 1;
        return row;
    }

    private double[] next(int first, double[] last) {
        double[] row = new double[states + 1];
        for (int j = 0; j < states; j++) {
            row[j] = last[states] * steps[first][j];
        }
        row[states] = row[first];
        row[first] = 0;
        for (int i = 0; i < states; i++) {
            double[] step = steps[i];
            double weight = last[i];
            for (int j = 0; j < step.length; j++) {
                row[j] += weight * step[j];
            }
        }
        return row;
    }
}
