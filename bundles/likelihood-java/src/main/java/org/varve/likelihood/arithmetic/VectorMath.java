package org.varve.likelihood.arithmetic;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * Functions of whole arrays. The Vector API's own exp and log differ between machines, and between the interpreter and
 * compiled code; these use only exactly rounded operations. Every count is a multiple of {@link #GROUP}. None compares
 * vectors, which Java 17 does not compile for two lanes.
 */
public final class VectorMath {
    public static final int GROUP = 8;

    /** The one shape of all vectors. With two in one process, Java 17 keeps a loop's vectors on the heap, at 20 times the cost. */
    public static final VectorSpecies<Double> SPECIES = DoubleVector.SPECIES_PREFERRED.length() > GROUP
            ? DoubleVector.SPECIES_512
            : DoubleVector.SPECIES_PREFERRED.length() < 2 ? DoubleVector.SPECIES_128 : DoubleVector.SPECIES_PREFERRED;

    public static final int WIDTH = SPECIES.length();
    public static final double LOG_TWO = Math.log(2);
    private static final int MANTISSA_BITS = 52;

    private static final int MOST_ENTRIES = (1 << 30) - 1;

    /** Adding this to a small integer leaves its biased form, as an exponent has it, in the lowest bits. */
    private static final double BIAS = 0x1p52 + Double.MAX_EXPONENT;

    private static final long INTEGER_BITS = Double.doubleToRawLongBits(0x1p52);
    private static final long ONE = Double.doubleToRawLongBits(1);
    private static final long ROOT_HALF = Double.doubleToRawLongBits(Math.sqrt(0.5));

    private VectorMath() {}

    public static int inGroups(int count) {
        return (count + GROUP - 1) / GROUP * GROUP;
    }

    /** 2 to a power of at most 1023; 0 if that is below the normal numbers. */
    public static double twoTo(int power) {
        return Double.longBitsToDouble((long) Math.max(0, power + Double.MAX_EXPONENT) << MANTISSA_BITS);
    }

    public static DoubleVector load(double[] array, int index) {
        return DoubleVector.fromArray(SPECIES, array, index);
    }

    /** The same index, in a range that the compiler can see. It then folds constants that are added to it into the address. */
    public static int bounded(int index) {
        return index & MOST_ENTRIES;
    }

    public static DoubleVector all(double value) {
        return DoubleVector.broadcast(SPECIES, value);
    }

    /**
     * For each finite x = factor × value ≤ 0, writes e^x - 1 = 2^n (2^r - 1) + (2^n - 1), with |r| ≤ ½. The polynomial is the series of
     * 2^r - 1, economised to 11 terms by Chebyshev's polynomials.
     */
    public static void expm1(double factor, double[] values, double[] out, int at, int count) {
        double toBinary = factor / LOG_TWO;
        for (int i = 0; i < count; i += WIDTH) {
            DoubleVector x = load(values, i).mul(all(toBinary));
            DoubleVector biased = x.add(all(BIAS));
            DoubleVector r = x.sub(biased.sub(all(BIAS)));
            DoubleVector square = r.mul(r);
            DoubleVector even = square.fma(all(7.072586214552881e-09), all(1.3215442586429478e-06));
            DoubleVector odd = square.fma(all(4.4558180309095586e-10), all(1.0178057086967859e-07));
            even = even.fma(square, all(0.00015403530441738847)).fma(square, all(0.009618129107606887));
            odd = odd.fma(square, all(1.5252733841558449e-05)).fma(square, all(0.0013333558146406469));
            even = even.fma(square, all(0.24022650695910097));
            odd = odd.fma(square, all(0.055504108664821625));
            DoubleVector power = biased.reinterpretAsLongs()
                    .max(INTEGER_BITS)
                    .lanewise(VectorOperators.LSHL, MANTISSA_BITS)
                    .reinterpretAsDoubles();
            odd.fma(r, even)
                    .fma(square, r.mul(all(LOG_TWO)))
                    .fma(power, power.sub(all(1)))
                    .intoArray(out, at + i);
        }
    }

    /** Sets each value to the absolute value of its sum with another. */
    public static void addUnsigned(double[] values, int at, double[] others, int from, int count) {
        for (int i = 0; i < count; i += WIDTH) {
            load(values, at + i).add(load(others, from + i)).abs().intoArray(values, at + i);
        }
    }

    /** The sum of so many values, which are a multiple of four. */
    public static double sum(double[] values, int from, int count) {
        double sum = (values[from] + values[from + 1]) + (values[from + 2] + values[from + 3]);
        for (int i = from + 4; i < from + count; i += 4) {
            sum += (values[i] + values[i + 1]) + (values[i + 2] + values[i + 3]);
        }
        return sum;
    }

    /** Adds factor × value to each sum. */
    public static void add(double factor, double[] values, int from, double[] sums) {
        for (int i = 0; i < sums.length; i += WIDTH) {
            load(values, from + i).fma(all(factor), load(sums, i)).intoArray(sums, i);
        }
    }

    /** Adds factor × value × 2^exponent to each sum. */
    public static void add(double factor, double[] values, int from, int exponents, double[] sums) {
        for (int i = 0; i < sums.length; i += WIDTH) {
            DoubleVector power = load(values, exponents + i)
                    .add(all(BIAS))
                    .reinterpretAsLongs()
                    .max(INTEGER_BITS)
                    .lanewise(VectorOperators.LSHL, MANTISSA_BITS)
                    .reinterpretAsDoubles();
            load(values, from + i).mul(power).fma(all(factor), load(sums, i)).intoArray(sums, i);
        }
    }

    /** Whether every value is finite, and at least this. */
    public static boolean allReach(double[] values, double least) {
        DoubleVector shortfall = DoubleVector.zero(SPECIES);
        for (int i = 0; i < values.length; i += WIDTH) {
            DoubleVector excess = load(values, i).sub(all(least));
            shortfall = shortfall.add(excess.abs().sub(excess));
        }
        return shortfall.reduceLanes(VectorOperators.ADD) == 0;
    }

    /**
     * Adds weight × ln(value) to one of {@link #GROUP} sums, by its place in its group. The values are normal and positive.
     * With a value as 2^n m and m between √½ and √2, ln m = 2 artanh((m - 1)/(m + 1)).
     */
    public static void addLogs(double[] values, double[] weights, double[] sums) {
        for (int i = 0; i < values.length; i += WIDTH) {
            LongVector bits = load(values, i).reinterpretAsLongs().add(ONE - ROOT_HALF);
            DoubleVector n = bits.lanewise(VectorOperators.LSHR, MANTISSA_BITS)
                    .add(INTEGER_BITS)
                    .reinterpretAsDoubles()
                    .sub(all(BIAS));
            DoubleVector m = bits.and((1L << MANTISSA_BITS) - 1).add(ROOT_HALF).reinterpretAsDoubles();
            DoubleVector s = m.sub(all(1)).div(m.add(all(1)));
            DoubleVector square = s.mul(s);
            DoubleVector fourth = square.mul(square);
            DoubleVector even = fourth.fma(all(2.0 / 17), all(2.0 / 13)).fma(fourth, all(2.0 / 9));
            DoubleVector odd = fourth.fma(all(2.0 / 19), all(2.0 / 15)).fma(fourth, all(2.0 / 11));
            even = even.fma(fourth, all(2.0 / 5)).fma(fourth, all(2));
            odd = odd.fma(fourth, all(2.0 / 7)).fma(fourth, all(2.0 / 3));
            DoubleVector log = odd.fma(square, even).fma(s, n.mul(all(LOG_TWO)));
            log.fma(load(weights, i), load(sums, i & (GROUP - 1))).intoArray(sums, i & (GROUP - 1));
        }
    }
}
