package org.varve.inference.likelihood;

import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.math3.exception.MaxCountExceededException;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.ConjugateGradient;
import org.apache.commons.math3.linear.NonPositiveDefiniteOperatorException;
import org.apache.commons.math3.linear.RealLinearOperator;
import org.apache.commons.math3.linear.RealVector;

/** Solves symmetric systems that are known only by their products, by conjugate gradients. */
final class LinearSolver {
    /** The least curvature in any direction, as a share of that along the axes. */
    private static final double MARGIN = 1e-6;

    private LinearSolver() {}

    /** Empty if the matrix is not positive definite. */
    static Optional<double[]> solve(
            UnaryOperator<double[]> times, IntToDoubleFunction diagonal, double[] right, double tolerance) {
        int size = right.length;
        RealVector scales = new ArrayRealVector(
                IntStream.range(0, size)
                        .mapToDouble(i -> 1 / Math.sqrt(diagonal.applyAsDouble(i)))
                        .toArray(),
                false);
        RealLinearOperator scaled = new RealLinearOperator() {
            @Override
            public int getRowDimension() {
                return size;
            }

            @Override
            public int getColumnDimension() {
                return size;
            }

            @Override
            public RealVector operate(RealVector x) {
                return new ArrayRealVector(times.apply(x.ebeMultiply(scales).toArray()), false)
                        .ebeMultiply(scales)
                        .combineToSelf(1, -MARGIN, x);
            }
        };
        try {
            return Optional.of(new ConjugateGradient(200 + 10 * size, tolerance, true)
                    .solve(scaled, scales.ebeMultiply(new ArrayRealVector(right)))
                    .ebeMultiply(scales)
                    .toArray());
        } catch (NonPositiveDefiniteOperatorException | MaxCountExceededException e) {
            return Optional.empty();
        }
    }
}
