package org.varve.inference.moves;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SparseQuadraticTest {
    private final List<Map<Integer, Double>> squares = new ArrayList<>();

    /** The second differences along a line that is held at one end: single variables can hardly move. */
    private List<NavigableMap<Integer, Double>> ofStiffRod(int length) {
        squares.add(Map.of(0, 1.0));
        squares.add(Map.of(0, -2.0, 1, 1.0));
        IntStream.range(2, length).forEach(k -> squares.add(Map.of(k - 2, 1.0, k - 1, -2.0, k, 1.0)));
        SparseQuadratic quadratic = new SparseQuadratic(length + 1);
        squares.forEach(quadratic::addSquare);
        return quadratic.conjugateDirections();
    }

    private static double dot(Map<Integer, Double> a, Map<Integer, Double> b) {
        return a.keySet().stream()
                .mapToDouble(k -> a.get(k) * b.getOrDefault(k, 0.0))
                .sum();
    }

    private double product(Map<Integer, Double> a, Map<Integer, Double> b) {
        return squares.stream()
                .mapToDouble(square -> dot(square, a) * dot(square, b))
                .sum();
    }

    /** The far end is Σ k z_k for standard normals z, and independent directions must share that variance out. */
    @Test
    void theDirectionsAddUpToTheVarianceOfTheSlowestVariable() {
        List<NavigableMap<Integer, Double>> directions = ofStiffRod(60);
        assertThat(directions).hasSize(60);
        double variance = directions.stream()
                .mapToDouble(direction -> Math.pow(direction.getOrDefault(59, 0.0), 2) / product(direction, direction))
                .sum();
        // Dropped entries may take a tenth of a curvature.
        assertThat(variance / (60 * 61 * 121 / 6.0)).isBetween(0.9, 1.1);
    }

    @Test
    void theirEntriesGrowAsNLogN() {
        assertThat(ofStiffRod(1024).stream().mapToInt(Map::size).sum()).isLessThan(3 * 1024 * 10);
    }
}
