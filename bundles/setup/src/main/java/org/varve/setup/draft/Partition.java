package org.varve.setup.draft;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sites with one model.
 *
 * @param matrix Varve's name for it
 * @param parameters by Varve's names; without {@code frequencies}, the matrix has its own
 * @param categories of gamma rates, if there is an {@code alpha}
 * @param factors whose product is the mean rate of substitution
 */
public record Partition(
        String name,
        Sequences sequences,
        String matrix,
        Map<String, Quantity> parameters,
        int categories,
        List<Quantity> factors,
        Clock clock) {
    /** How rates vary among branches. Partitions that hold the same object share their branches' rates. */
    public static final class Clock {
        public static final Clock STRICT = new Clock("strict", null);

        final String kind;
        final @Nullable Quantity spread;

        /** The spread is the variance of igr, or any other's sigma. Without it, Varve's default prior applies. */
        public Clock(String kind, @Nullable Quantity spread) {
            this.kind = kind;
            this.spread = spread;
        }

        static Clock firstRelaxed(List<Clock> clocks) {
            return clocks.stream()
                    .filter(clock -> !clock.equals(STRICT))
                    .findFirst()
                    .orElse(STRICT);
        }

        String spreadName() {
            return kind.equals("igr") ? "clock_variance" : "clock_sigma";
        }
    }

    /** The product of the fixed factors. */
    double constant() {
        return factors.stream()
                .filter(factor -> !factor.isEstimated())
                .mapToDouble(Quantity::value)
                .reduce(1, (a, b) -> a * b);
    }

    List<Quantity> estimatedFactors() {
        return factors.stream().filter(Quantity::isEstimated).toList();
    }

    /** Equal for partitions whose sites all evolve alike, and which are therefore one. */
    Object model() {
        Map<String, Object> values = new HashMap<>();
        parameters.forEach((role, quantity) -> values.put(role, quantity.identity()));
        return List.of(
                matrix,
                values,
                parameters.containsKey("alpha") ? categories : 0,
                constant(),
                estimatedFactors(),
                clock);
    }

    static Partition joined(List<Partition> alike) {
        Partition first = alike.get(0);
        return new Partition(
                alike.size() == 1 ? first.name : first.name + "-and-" + (alike.size() - 1) + "-more",
                Sequences.joined(alike.stream().map(Partition::sequences).toList()),
                first.matrix,
                first.parameters,
                first.categories,
                first.factors,
                first.clock);
    }
}
