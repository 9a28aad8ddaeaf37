package org.varve.likelihood.characters;

import static org.varve.likelihood.characters.CharacterLanes.WIDTH;

import java.util.List;
import org.varve.api.likelihood.SiteProcess.Component;

/**
 * Columns with the same number of states k and the same order, and their place in a partial. A unit of length is one
 * expected change, whatever k is.
 */
final class CharacterGroup {
    final int states;
    final int firstColumn;
    final int columns;
    /** Where its entries end, and the next group's start. */
    final int end;

    private final int start;
    private final boolean ordered;
    /** A column's lanes: its categories, padded to a power of two. */
    private final int span;

    private final int period;
    /** Of an ordered group: P or Q by rows, and its terms by distance. Each has a period of lanes. */
    private final double[] matrix;

    private final double[] byDistance;

    private final double[] sums;
    private final double[] eigenvalues;
    /** Where its eigenvalues start among those of all groups, each of which has a period of lanes. */
    private final int firstLane;

    final int endLane;

    /** By distance d and eigenvalue m: cos(π m d/k)/k. */
    private final double[] cosines;

    CharacterGroup(
            int states, boolean ordered, int firstColumn, int columns, int categories, int start, int firstLane) {
        this.firstLane = firstLane;
        this.states = states;
        this.ordered = ordered;
        this.firstColumn = firstColumn;
        this.columns = columns;
        this.start = start;
        span = Integer.highestOneBit(2 * categories - 1);
        period = Math.max(span, WIDTH);
        sums = new double[(columns * span + WIDTH - 1) / WIDTH * WIDTH];
        end = start + sums.length * states;
        matrix = new double[ordered ? states * states * period : 0];
        byDistance = new double[ordered ? (states + 1) * period : 0];
        eigenvalues = new double[ordered ? states - 1 : 1];
        endLane = firstLane + eigenvalues.length * period;
        cosines = new double[(states + 1) * eigenvalues.length];
        for (int m = 0; m < eigenvalues.length; m++) {
            double angle = Math.PI * (m + 1) / states;
            eigenvalues[m] = -states / (states - 1.0) * (ordered ? 1 - Math.cos(angle) : 1);
            for (int distance = 0; distance <= states; distance++) {
                cosines[distance * eigenvalues.length + m] = Math.cos(angle * distance) / states;
            }
        }
    }

    private int entry(int column, int category, int state) {
        int lane = column * span + category;
        return start + (lane / WIDTH * states + state) * WIDTH + lane % WIDTH;
    }

    /** Writes a cell's states, given as one bit each. */
    void observe(int column, int stateSet, double[] partial) {
        for (int category = 0; category < span; category++) {
            for (int state = 0; state < states; state++) {
                partial[entry(column, category, state)] = stateSet >> state & 1;
            }
        }
    }

    /** Writes its eigenvalues times each lane's rate. A lane that only pads repeats the last category, and so never decides a rescaling. */
    void scaleEigenvalues(List<Component> rates, double[] scaled) {
        for (int m = 0; m < eigenvalues.length; m++) {
            for (int lane = 0; lane < period; lane++) {
                scaled[firstLane + m * period + lane] = eigenvalues[m]
                        * rates.get(Math.min(lane % span, rates.size() - 1)).rate();
            }
        }
    }

    /**
     * out = M (a ∘ b), where M is {@code identity} times I plus the weighed projections: P with 1 and e^(λt) - 1, and Q with 0 and λ.
     * Unordered states have one λ.
     */
    void apply(double identity, double[] weights, double[] a, double[] b, double[] out) {
        if (!ordered) {
            CharacterLanes.unordered(identity, weights, firstLane, period, states, a, b, out, start, end);
            return;
        }
        CharacterLanes.byDistance(cosines, weights, firstLane, period, states, byDistance);
        CharacterLanes.mirrored(identity, byDistance, period, states, matrix);
        CharacterLanes.ordered(matrix, period, states, a, b, out, start, end);
    }

    /** Writes each column's likelihood where three partials meet, averaged over the categories and the states. */
    void contract(double[] weights, double[] a, double[] b, double[] c, double[] likelihoods) {
        CharacterLanes.contract(states, a, b, c, sums, start, end);
        double frequency = 1.0 / states;
        for (int column = 0; column < columns; column++) {
            double sum = 0;
            for (int category = 0; category < weights.length; category++) {
                sum += weights[category] * sums[column * span + category];
            }
            likelihoods[firstColumn + column] = sum * frequency;
        }
    }

    /** Divides each column by a power of two that brings its largest entry near 1, and adds that power to its exponent. */
    void rescale(double[] partial, int[] exponents) {
        for (int column = 0; column < columns; column++) {
            double largest = 0;
            for (int category = 0; category < span; category++) {
                for (int state = 0, i = entry(column, category, 0); state < states; state++, i += WIDTH) {
                    largest = partial[i] > largest ? partial[i] : largest;
                }
            }
            if (largest > 0 && largest < 0x1p-64) {
                int exponent = Math.getExponent(largest);
                exponents[firstColumn + column] += exponent;
                double factor = Math.scalb(1.0, -exponent);
                for (int category = 0; category < span; category++) {
                    for (int state = 0, i = entry(column, category, 0); state < states; state++, i += WIDTH) {
                        partial[i] *= factor;
                    }
                }
            }
        }
    }
}
