package org.varve.dating.summary;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import org.varve.statistics.Mixing;
import org.varve.statistics.Sample;

/** The same number of rows from each chain, and how well they have mixed. */
public final class Draws {
    public static final int WARM_UP_DRAWS = 100;
    public static final double MOST_RHAT = 1.02;
    public static final double MOST_SPLIT_DIFFERENCE = 0.02;

    /**
     * The worst of all the quantities that the stopping rule watches.
     *
     * @param slowest the one with the lowest ESS
     * @param splitDifference by how much clade frequencies differ between chains, on average
     */
    public record Verdict(double ess, String slowest, double rhat, double splitDifference) {
        public boolean meets(int targetEss) {
            return ess >= targetEss && agrees();
        }

        /** Whether the chains agree with each other. */
        public boolean agrees() {
            return rhat <= MOST_RHAT && splitDifference <= MOST_SPLIT_DIFFERENCE;
        }

        /** This verdict with one more quantity. */
        public Verdict with(String name, Mixing one) {
            return new Verdict(
                    Math.min(ess, one.ess()),
                    one.ess() < ess ? name : slowest,
                    Math.max(rhat, one.rhat()),
                    splitDifference);
        }
    }

    private final RowLayout layout;

    private final List<List<double[]>> chains;
    private final Map<Integer, Mixing> mixing = new HashMap<>();
    private double[] normalScores = {};

    public Draws(RowLayout layout, List<List<double[]>> rows) {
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
        Sample sample = new Sample(pooled(RowLayout.LOG_LIKELIHOOD));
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
        layout.watched().forEach((name, column) -> watched.putIfAbsent(column, name));
        if (likelihoodVaries()) {
            watched.put(RowLayout.LOG_LIKELIHOOD, "likelihood");
        }
        Verdict worst = new Verdict(Double.POSITIVE_INFINITY, "", 0, 0);
        for (Map.Entry<Integer, String> entry : watched.entrySet()) {
            worst = worst.with(entry.getValue(), measure.apply(entry.getKey()));
        }
        return layout.withTopologies(worst, this);
    }
}
