package org.varve.likelihood.vector;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** Takes powers of two out of partials, which is exact. Each lane has its own: a category that is far behind in a clade can lead later. */
final class Rescaling {
    private static final VectorSpecies<Double> SPECIES = Lanes.SPECIES;
    private static final VectorSpecies<Long> LONGS = SPECIES.withLanes(long.class);
    private static final int WIDTH = Lanes.WIDTH;
    private static final int MANTISSA_BITS = 52;

    private Rescaling() {}

    /** Writes the exponent of each partial's sum. */
    static void measure(double[] partials, int count, int states, long[] shifts) {
        int size = states * WIDTH;
        for (int c = 0; c < count; c++) {
            DoubleVector sum = DoubleVector.broadcast(SPECIES, Double.MIN_NORMAL);
            for (int i = c * size; i < (c + 1) * size; i += 4 * WIDTH) {
                sum = sum.add(load(partials, i).add(load(partials, i + WIDTH)))
                        .add(load(partials, i + 2 * WIDTH).add(load(partials, i + 3 * WIDTH)));
            }
            sum.reinterpretAsLongs()
                    .lanewise(VectorOperators.LSHR, MANTISSA_BITS)
                    .sub(Double.MAX_EXPONENT)
                    .intoArray(shifts, c * WIDTH);
        }
    }

    /** Divides each partial by 2 to the power of its shift. */
    static void unshift(double[] partials, int count, int states, long[] shifts) {
        int size = states * WIDTH;
        for (int c = 0; c < count; c++) {
            DoubleVector factor = LongVector.broadcast(LONGS, Double.MAX_EXPONENT)
                    .sub(LongVector.fromArray(LONGS, shifts, c * WIDTH))
                    .lanewise(VectorOperators.LSHL, MANTISSA_BITS)
                    .reinterpretAsDoubles();
            for (int i = c * size; i < (c + 1) * size; i += 4 * WIDTH) {
                load(partials, i).mul(factor).intoArray(partials, i);
                load(partials, i + WIDTH).mul(factor).intoArray(partials, i + WIDTH);
                load(partials, i + 2 * WIDTH).mul(factor).intoArray(partials, i + 2 * WIDTH);
                load(partials, i + 3 * WIDTH).mul(factor).intoArray(partials, i + 3 * WIDTH);
            }
        }
    }

    /** Adds to each pattern's exponents the shifts of its class. */
    static void add(char[] classOfPattern, long[] shifts, long[] exponents) {
        for (int pattern = 0; pattern < classOfPattern.length; pattern++) {
            LongVector.fromArray(LONGS, exponents, pattern * WIDTH)
                    .add(LongVector.fromArray(LONGS, shifts, classOfPattern[pattern] * WIDTH))
                    .intoArray(exponents, pattern * WIDTH);
        }
    }

    private static DoubleVector load(double[] array, int index) {
        return DoubleVector.fromArray(SPECIES, array, index);
    }
}
