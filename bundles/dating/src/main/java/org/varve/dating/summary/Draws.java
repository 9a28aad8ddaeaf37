package org.varve.dating.summary;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import org.varve.support.Mixing;
import org.varve.support.Sample;

/** The same number of rows from each chain, and how well they have mixed. */
public final class Draws {
    public static final double MOST_RHAT = 1.02;

    /**
     * The worst of all the quantities that the stopping rule watches.
     *
     * @param slowest the one with the lowest ESS
     */
    public record Verdict(double ess, String slowest, double rhat) {
        public boolean meets(int targetEss) {
            return ess >= targetEss && rhat <= MOST_RHAT;
        }
    }

    public final DrawLayout layout;

    private final List<List<double[]>> chains;
    private final Map<Integer, Mixing> mixing = new HashMap<>();
    private double[] normalScores = {};

    public Draws(DrawLayout layout, List<List<double[]>> rows) {
        this.layout = layout;
        int common = rows.stream().mapToInt(List::size).min().orElseThrow();
        chains = rows.stream()
                .map(chain -> List.copyOf(chain.subList(0, common)))
                .toList();
    }

    public List<List<double[]>> chains() {
        return chains;
    }

    public int count() {
        return chains.size() * chains.get(0).size();
    }

    /** A function of each row, by chain. */
    public double[][] series(ToDoubleFunction<double[]> function) {
        return chains.stream()
                .map(rows -> rows.stream().mapToDouble(function).toArray())
                .toArray(double[][]::new);
    }

    public double[] pooled(int column) {
        double[] pooled = new double[count()];
        int next = 0;
        for (List<double[]> rows : chains) {
            for (double[] row : rows) {
                pooled[next++] = row[column];
            }
        }
        return pooled;
    }

    public Mixing mixing(int column) {
        normalScores = normalScores.length == 0 ? Mixing.normalScores(count()) : normalScores;
        return mixing.computeIfAbsent(column, key -> Mixing.of(series(row -> row[column]), normalScores));
    }

    /** Whether the likelihood changes at all: without informative sites, it is constant but for rounding. */
    public boolean likelihoodVaries() {
        Sample sample = new Sample(pooled(DrawLayout.LOG_LIKELIHOOD));
        return sample.quantile(1) - sample.quantile(0) > 1e-6;
    }

    /** The verdict on every node age, every free parameter and the log likelihood. */
    public Verdict verdict() {
        return verdict(this::mixing);
    }

    /** The same without the ranks, which is quicker, and never worse. */
    public Verdict roughVerdict() {
        return verdict(column -> Mixing.ofValues(series(row -> row[column])));
    }

    private Verdict verdict(IntFunction<Mixing> measure) {
        Map<Integer, String> watched = new LinkedHashMap<>();
        layout.names.traceNames().forEach((name, node) -> watched.putIfAbsent(layout.age(node), "age(" + name + ")"));
        layout.parameters.forEach((name, column) -> watched.put(column, name));
        if (likelihoodVaries()) {
            watched.put(DrawLayout.LOG_LIKELIHOOD, "likelihood");
        }
        Verdict worst = new Verdict(Double.POSITIVE_INFINITY, "", 0);
        for (Map.Entry<Integer, String> entry : watched.entrySet()) {
            Mixing one = measure.apply(entry.getKey());
            worst = new Verdict(
                    Math.min(worst.ess(), one.ess()),
                    one.ess() < worst.ess() ? entry.getValue() : worst.slowest(),
                    Math.max(worst.rhat(), one.rhat()));
        }
        return worst;
    }
}
