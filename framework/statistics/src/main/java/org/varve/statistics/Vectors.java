package org.varve.statistics;

import java.util.Arrays;

/** Arithmetic on plain arrays, where Commons Math would copy each one twice. */
public final class Vectors {
    private Vectors() {}

    /** A new array of point + times × direction. */
    public static double[] plus(double[] point, double times, double[] direction) {
        double[] sum = new double[point.length];
        Arrays.setAll(sum, k -> point[k] + times * direction[k]);
        return sum;
    }
}
