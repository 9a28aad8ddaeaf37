package org.varve.crossvalidation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.calibration.CrossValidator;
import org.varve.api.density.Range;

/** The statistics of Near et al. 2005, with Warnock et al.'s variant in which maxima count. */
@Component
public final class NearCrossValidator implements CrossValidator {
    @Override
    public String name() {
        return "near";
    }

    @Override
    public String description() {
        return "Deviations of each round's ages from the other fossils, and sequential removal.";
    }

    @Override
    public List<Citation> citations() {
        return List.of(
                new Citation("Near et al. 2005", "The American Naturalist 165: 137–146"),
                new Citation("Warnock et al. 2015", "Proceedings of the Royal Society B 282: 20141013"));
    }

    @Override
    public Consistency evaluate(double[][] estimates, List<Range> bounds, boolean withMaxima) {
        int count = bounds.size();
        double[][] deviations = new double[count][count];
        for (int round = 0; round < count; round++) {
            for (int node = 0; node < count; node++) {
                double age = estimates[round][node];
                Range range = bounds.get(node);
                deviations[round][node] = node == round
                        ? 0
                        : age - (withMaxima ? Math.max(range.min(), Math.min(age, range.max())) : range.min());
            }
        }
        double[] means = Arrays.stream(deviations)
                .mapToDouble(row -> Arrays.stream(row).sum() / (count - 1))
                .toArray();
        double[] squares = Arrays.stream(deviations)
                .mapToDouble(row -> Arrays.stream(row)
                        .map(deviation -> deviation * deviation)
                        .sum())
                .toArray();
        List<Integer> order = IntStream.range(0, count)
                .boxed()
                .sorted(Comparator.comparingDouble(round -> -squares[round]))
                .toList();
        List<Removal> removals = new ArrayList<>();
        for (int gone = 0; count - gone > 2; gone++) {
            removals.add(new Removal(order.get(gone), s(deviations, order.subList(gone + 1, count))));
        }
        return new Consistency(means, squares, s(deviations, order), removals);
    }

    private static double s(double[][] deviations, List<Integer> kept) {
        return kept.stream()
                        .flatMapToDouble(
                                round -> kept.stream().mapToDouble(node -> Math.pow(deviations[round][node], 2)))
                        .sum()
                / (kept.size() * (kept.size() - 1));
    }
}
