package org.varve.api.calibration;

import java.util.List;
import org.varve.api.Provider;
import org.varve.api.density.Range;

/** Measures how consistent calibrations are with each other. */
public interface CrossValidator extends Provider {
    /**
     * One step of sequential removal.
     *
     * @param removed the index of the calibration that goes
     * @param s the average squared deviation among those that remain
     * @param f the ratio of s before to s after, on these degrees of freedom, with its one-tailed probability
     */
    record Removal(int removed, double s, double f, int numeratorDegrees, int denominatorDegrees, double probability) {
        /** Without the test, which no output shows: the deviations are not independent, so it does not hold its level. */
        public Removal(int removed, double s) {
            this(removed, s, Double.NaN, 0, 0, Double.NaN);
        }
    }

    /** Per round, the mean deviation and the sum of squares; s over all rounds; and the removals in their order. */
    record Consistency(double[] meanDeviations, double[] sumsOfSquares, double s, List<Removal> removals) {}

    /**
     * Compares estimates with fossils.
     *
     * @param estimates {@code [x][i]} is the age of calibration i's node when x alone dates the tree
     * @param withMaxima whether an age between both bounds deviates by 0, rather than by its excess over the minimum
     */
    Consistency evaluate(double[][] estimates, List<Range> bounds, boolean withMaxima);
}
