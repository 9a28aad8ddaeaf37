package org.varve.inference.moves;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * A sum of squares in which each variable meets few others, and directions along which it falls into independent parts. They are the columns
 * of the inverse of a Cholesky factor. The variable with the shortest direction goes first, so on a tree they hold about n log n entries in all.
 */
final class SparseQuadratic {
    /** The share of a direction's curvature that its smallest entries may take with them when they are dropped. */
    private static final double NEGLIGIBLE = 0.1;

    private final List<NavigableMap<Integer, Double>> rows = new ArrayList<>();

    SparseQuadratic(int variables) {
        IntStream.range(0, variables).forEach(variable -> rows.add(new TreeMap<>()));
    }

    /** Adds the square of a weighted sum of variables. */
    void addSquare(Map<Integer, Double> weights) {
        weights.forEach((variable, weight) -> add(rows.get(variable), weight, weights));
    }

    private static void add(Map<Integer, Double> sum, double factor, Map<Integer, Double> vector) {
        vector.forEach((variable, weight) -> sum.merge(variable, factor * weight, Double::sum));
    }

    private double diagonal(int variable) {
        return rows.get(variable).getOrDefault(variable, 0.0);
    }

    /** A conjugate direction for each variable that is in any square. This uses the sum up. */
    List<NavigableMap<Integer, Double>> conjugateDirections() {
        double[] curvatures =
                IntStream.range(0, rows.size()).mapToDouble(this::diagonal).toArray();
        List<NavigableMap<Integer, Double>> directions = IntStream.range(0, rows.size())
                .<NavigableMap<Integer, Double>>mapToObj(variable -> new TreeMap<>(Map.of(variable, 1.0)))
                .toList();
        NavigableSet<Integer> waiting = new TreeSet<>(Comparator.<Integer>comparingInt(variable ->
                        directions.get(variable).size() + rows.get(variable).size())
                .thenComparing(Comparator.naturalOrder()));
        IntStream.range(0, rows.size())
                .filter(variable -> curvatures[variable] > 0)
                .forEach(waiting::add);
        List<NavigableMap<Integer, Double>> done = new ArrayList<>();
        while (!waiting.isEmpty()) {
            int next = waiting.first();
            waiting.remove(next);
            // Rounding can leave a very stiff variable no curvature.
            double pivot = Math.max(diagonal(next), 1e-12 * curvatures[next]);
            NavigableMap<Integer, Double> row = rows.get(next);
            row.remove(next);
            row.forEach((other, entry) -> {
                waiting.remove(other);
                rows.get(other).remove(next);
                add(rows.get(other), -entry / pivot, row);
                add(directions.get(other), -entry / pivot, directions.get(next));
                waiting.add(other);
            });
            done.add(trimmed(directions.get(next), curvatures, NEGLIGIBLE * pivot));
        }
        return done;
    }

    private static NavigableMap<Integer, Double> trimmed(
            NavigableMap<Integer, Double> direction, double[] curvatures, double allowance) {
        ToDoubleFunction<Map.Entry<Integer, Double>> part =
                entry -> curvatures[entry.getKey()] * entry.getValue() * entry.getValue();
        NavigableMap<Integer, Double> kept = new TreeMap<>();
        double dropped = 0;
        for (Map.Entry<Integer, Double> entry : direction.entrySet().stream()
                .sorted(Comparator.comparingDouble(part))
                .toList()) {
            dropped += part.applyAsDouble(entry);
            if (dropped > allowance) {
                kept.put(entry.getKey(), entry.getValue());
            }
        }
        return kept;
    }
}
