package org.varve.inference.likelihood;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;

/**
 * Directions in which substitution parameters can move independently of each other, by Gram-Schmidt in an expansion's
 * precision. A gamma shape, for one, is tightly tied to the tree's length, and alone it can hardly move.
 */
public final class ConjugateDirections {
    /** In place of a partition: the parameters that several of this clock's share, and none of another's. */
    public static final int LINKED = -1;

    /** Stands in for the prior where the data say nothing. */
    static final double PRIOR_PRECISION = 0.5;

    /** Conjugate vectors that span one partition's parameters, on those axes alone. */
    private record Basis(int[] axes, RealMatrix precision, List<RealVector> vectors) {
        /** How the parameters follow a move that pulls so hard on each axis. */
        RealVector following(IntToDoubleFunction pullByAxis) {
            return following(new ArrayRealVector(
                    Arrays.stream(axes).mapToDouble(pullByAxis).toArray()));
        }

        RealVector following(RealVector pull) {
            RealVector result = new ArrayRealVector(axes.length);
            vectors.forEach(vector -> result.combineToSelf(
                    1, -vector.dotProduct(pull) / vector.dotProduct(precision.operate(vector)), vector));
            return result;
        }
    }

    private final Expansion expansion;
    private final Axes axes;
    private final Map<Integer, Basis> bases = new LinkedHashMap<>();

    public ConjugateDirections(Expansion expansion) {
        this.expansion = expansion;
        axes = expansion.axes();
        for (int partition : axes.partitions) {
            addBasis(
                    partition,
                    Arrays.stream(axes.ownAxes(partition))
                            .filter(axis -> axis < axes.firstRate() && !axes.isLinked(axis) && !axes.isHeld(axis))
                            .toArray());
        }
        addBasis(LINKED, axes.linkedAxes);
    }

    private void addBasis(int key, int[] own) {
        if (own.length == 0) {
            return;
        }
        Basis basis = new Basis(
                own,
                MatrixUtils.createRealMatrix(Arrays.stream(own)
                        .mapToObj(i -> Arrays.stream(own)
                                .mapToDouble(
                                        j -> expansion.precision().getOrZero(i, j) + (i == j ? PRIOR_PRECISION : 0))
                                .toArray())
                        .toArray(double[][]::new)),
                new ArrayList<>());
        for (int i = 0; i < own.length; i++) {
            RealVector vector = basis.following(basis.precision.getColumnVector(i));
            vector.addToEntry(i, 1);
            basis.vectors.add(vector);
        }
        bases.put(key, basis);
    }

    /** Directions within one partition's parameters, as weights by coordinate. */
    public List<Map<Integer, Double>> within(int partition) {
        return Stream.ofNullable(bases.get(partition))
                .flatMap(basis -> basis.vectors.stream().map(vector -> byCoordinate(basis, vector)))
                .toList();
    }

    /** How the parameters follow a unit rise in the log of every length. Among several partitions, each one's own follow its rate instead. */
    public Map<Integer, Double> alongLengths() {
        double[] pull = expansion
                .precision()
                .times(IntStream.range(0, axes.count())
                        .mapToDouble(
                                axis -> axis < axes.edges.count() ? expansion.centre()[axis] / 2 : 0)
                        .toArray());
        Basis basis = bases.get(axes.partitions.length == 1 ? axes.partitions[0] : LINKED);
        return basis == null ? Map.of() : byCoordinate(basis, basis.following(axis -> pull[axis]));
    }

    /** How one partition's parameters follow a unit rise in the log of its rate. */
    public Map<Integer, Double> alongRate(int partition) {
        Basis basis = bases.get(partition);
        return basis == null
                ? Map.of()
                : byCoordinate(
                        basis, basis.following(axis -> expansion.precision().get(axis, axes.rateAxis(partition))));
    }

    private Map<Integer, Double> byCoordinate(Basis basis, RealVector direction) {
        Map<Integer, Double> weights = new TreeMap<>();
        for (int i = 0; i < basis.axes.length; i++) {
            if (direction.getEntry(i) != 0) {
                weights.put(axes.coordinates[basis.axes[i] - axes.edges.count()], direction.getEntry(i));
            }
        }
        return weights;
    }
}
