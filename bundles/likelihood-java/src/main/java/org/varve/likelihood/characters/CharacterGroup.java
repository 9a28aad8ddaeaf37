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
    private final double[] coefficients;
    private final double[] sums;
    private final double[] eigenvalues;
    /** By eigenvalue m and distance d: cos(π m d/k)/k. */
    private final double[][] cosines;

    private final double[] byDistance;

    CharacterGroup(int states, boolean ordered, int firstColumn, int columns, int categories, int start) {
        this.states = states;
        this.ordered = ordered;
        this.firstColumn = firstColumn;
        this.columns = columns;
        this.start = start;
        span = Integer.highestOneBit(2 * categories - 1);
        period = Math.max(span, WIDTH);
        sums = new double[(columns * span + WIDTH - 1) / WIDTH * WIDTH];
        end = start + sums.length * states;
        coefficients = new double[(ordered ? states * states : 2) * period];
        eigenvalues = new double[ordered ? states - 1 : 1];
        cosines = new double[eigenvalues.length][2 * states];
        byDistance = new double[2 * states];
        for (int m = 0; m < eigenvalues.length; m++) {
            double angle = Math.PI * (m + 1) / states;
            eigenvalues[m] = -states / (states - 1.0) * (ordered ? 1 - Math.cos(angle) : 1);
            for (int distance = 0; distance < 2 * states; distance++) {
                cosines[m][distance] = Math.cos(angle * distance) / states;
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

    /** out = P(length) (a ∘ b). */
    void propagate(double length, List<Component> rates, double[] a, double[] b, double[] out) {
        prepare(false, length, rates);
        apply(a, b, out);
    }

    /** out = Q (a ∘ b), with each category's rate. As Q and P commute, Q of a partial is its derivative by its branch's length. */
    void differentiate(List<Component> rates, double[] a, double[] b, double[] out) {
        prepare(true, 1, rates);
        apply(a, b, out);
    }

    private void apply(double[] a, double[] b, double[] out) {
        if (ordered) {
            CharacterLanes.ordered(coefficients, period, states, a, b, out, start, end);
        } else {
            CharacterLanes.unordered(coefficients, period, states, a, b, out, start, end);
        }
    }

    /**
     * P is I plus the projections weighed by e^(λt) - 1, and Q is those weighed by λ. Unordered states have one λ. Ordered
     * ones are a walk between two mirrors, whose entry (i, j) is the sum of a term for i - j and one for its image, i + j + 1.
     */
    private void prepare(boolean derivative, double length, List<Component> rates) {
        for (int category = 0; category < rates.size(); category++) {
            double distance = length * rates.get(category).rate();
            double identity = derivative ? 0 : 1;
            if (!ordered) {
                double change = derivative ? eigenvalues[0] * distance : Math.expm1(eigenvalues[0] * distance);
                set(0, category, identity + change);
                set(1, category, -change / states);
                continue;
            }
            for (int m = 0; m < eigenvalues.length; m++) {
                double change = derivative ? eigenvalues[m] * distance : Math.expm1(eigenvalues[m] * distance);
                for (int d = 0; d < byDistance.length; d++) {
                    byDistance[d] = (m == 0 ? 0 : byDistance[d]) + change * cosines[m][d];
                }
            }
            for (int i = 0; i < states; i++) {
                for (int j = 0; j < states; j++) {
                    double value = (i == j ? identity : 0) + byDistance[Math.abs(i - j)] + byDistance[i + j + 1];
                    set(i * states + j, category, derivative || value > 0 ? value : 0);
                }
            }
        }
    }

    private void set(int coefficient, int category, double value) {
        for (int lane = category; lane < period; lane += span) {
            coefficients[coefficient * period + lane] = value;
        }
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
