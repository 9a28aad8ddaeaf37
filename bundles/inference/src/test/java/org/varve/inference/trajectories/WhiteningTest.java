package org.varve.inference.trajectories;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.apache.commons.math3.util.MathArrays;
import org.junit.jupiter.api.Test;

/** A ring of five variables, whose elimination fills in entries. The expected values are those of Commons Math's dense algebra. */
class WhiteningTest {
    private static final int FREE = 5;
    private static final List<int[]> LINKS = List.of(
            new int[] {0, 2}, new int[] {2, 1}, new int[] {1, 4}, new int[] {4, 3}, new int[] {3, 0}, new int[] {1, 5});

    private final RandomGenerator random = new SplittableRandom(1);
    private final Whitening form = new Whitening(FREE + 1, LINKS);
    private final RealMatrix dense =
            MatrixUtils.createRealIdentityMatrix(FREE + 1).scalarMultiply(3);

    @Test
    void scoresAreThoseOfTheDenseNormalDensity() {
        for (int[] link : LINKS) {
            double entry = random.nextDouble(-1, 1);
            dense.setEntry(link[0], link[1], entry);
            dense.setEntry(link[1], link[0], entry);
            form.entries[form.place(link[0], link[1])] = entry;
        }
        for (int variable = 0; variable <= FREE; variable++) {
            form.entries[form.place(variable, variable)] = 3;
        }
        form.factor();
        RealMatrix precision = dense.getSubMatrix(0, FREE - 1, 0, FREE - 1);
        LUDecomposition factors = new LUDecomposition(precision);
        RealVector mean = factors.getSolver()
                .solve(dense.getColumnVector(FREE).getSubVector(0, FREE).mapMultiply(-1));
        assertThat(form.logJacobian()).isCloseTo(-Math.log(factors.getDeterminant()) / 2, within(1e-12));
        for (int round = 0; round < 20; round++) {
            double[] scores = random.doubles(FREE, -3, 3).toArray();
            double[] values = new double[FREE + 1];
            form.realise(scores, 0, values);
            RealVector distance = new ArrayRealVector(values, 0, FREE).subtract(mean);
            assertThat(distance.dotProduct(precision.operate(distance)))
                    .isCloseTo(MathArrays.linearCombination(scores, scores), within(1e-10));
            double[] back = new double[FREE];
            form.standardise(values, back, 0);
            assertThat(back).containsExactly(scores, within(1e-12));
        }
    }
}
