package org.varve.api.density;

/** A closed interval, which may be one point. */
public record Range(double min, double max) {
    public boolean isPoint() {
        return min == max;
    }

    public double width() {
        return max - min;
    }
}
