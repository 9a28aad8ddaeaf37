package org.varve.api.density;

/**
 * One parameter of a density family.
 *
 * @param fallback the value of an optional number that is not given; NaN if it is then simply absent
 */
public record DensityParameter(String name, Kind kind, boolean required, double fallback) {
    /** What may be written for a parameter. */
    public enum Kind {
        NUMBER,
        /** A number, or a range written {@code a..b}. */
        RANGE,
        /** Any number of numbers, without names. A family with this has no other numbers. */
        LIST,
        /** Any number of densities, each written {@code weight: density}. */
        PARTS
    }

    public static DensityParameter number(String name) {
        return new DensityParameter(name, Kind.NUMBER, true, Double.NaN);
    }

    public static DensityParameter number(String name, double fallback) {
        return new DensityParameter(name, Kind.NUMBER, false, fallback);
    }

    /** A number that stands in for another, as a scale does for a rate. */
    public static DensityParameter alternative(String name) {
        return number(name, Double.NaN);
    }

    public static DensityParameter range(String name) {
        return new DensityParameter(name, Kind.RANGE, true, Double.NaN);
    }

    public static DensityParameter list(String name) {
        return new DensityParameter(name, Kind.LIST, true, Double.NaN);
    }

    public static DensityParameter parts(String name) {
        return new DensityParameter(name, Kind.PARTS, true, Double.NaN);
    }
}
