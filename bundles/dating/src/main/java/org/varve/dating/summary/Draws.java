package org.varve.dating.summary;

import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.varve.api.Parallel;
import org.varve.api.sampling.Draw;
import org.varve.domain.samples.CladeCensus;
import org.varve.domain.samples.TreeSample;
import org.varve.statistics.Mixing;
import org.varve.statistics.Sample;

/** The same number of rows from each chain. */
public final class Draws {
    public final DrawLayout layout;
    private final List<List<double[]>> chains;
    private final Map<Integer, Mixing> mixing = new ConcurrentHashMap<>();
    private final Map<Integer, Mixing> roughMixing = new ConcurrentHashMap<>();
    private double[] normalScores = {};
    private @Nullable CladeCensus census;
    private @Nullable LivingTree living;
    private @Nullable SummaryNodes summary;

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

    /** By chain, each made from its row when it is asked for. */
    public List<List<Draw>> draws() {
        return chains.stream()
                .<List<Draw>>map(rows -> new AbstractList<>() {
                    @Override
                    public Draw get(int index) {
                        return layout.draw(rows.get(index));
                    }

                    @Override
                    public int size() {
                        return rows.size();
                    }
                })
                .toList();
    }

    public CladeCensus census() {
        if (census == null) {
            census = new CladeCensus(TreeSample.of(layout.model, draws()));
        }
        return census;
    }

    /** Empty unless the tree has fossils, and two or more living taxa beside them. Sequences with dates are no fossils. */
    public Optional<LivingTree> living() {
        if (living == null && LivingTree.isNeeded(layout.model)) {
            living = new LivingTree(layout.model, draws());
        }
        return Optional.ofNullable(living);
    }

    public SummaryNodes summary() {
        if (summary == null) {
            summary = new SummaryNodes(this);
        }
        return summary;
    }

    /** A function of each row, by chain. */
    public double[][] series(ToDoubleFunction<double[]> function) {
        return chains.stream()
                .map(rows -> rows.stream().mapToDouble(function).toArray())
                .toArray(double[][]::new);
    }

    public double[][] series(int column) {
        return series(row -> row[column]);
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
        return mixing.computeIfAbsent(column, key -> Mixing.of(series(column), normalScores()));
    }

    /** Without ranks, which is quicker. */
    Mixing roughMixing(int column) {
        return roughMixing.computeIfAbsent(column, key -> Mixing.ofValues(series(column)));
    }

    private synchronized double[] normalScores() {
        normalScores = normalScores.length == 0 ? Mixing.normalScores(count()) : normalScores;
        return normalScores;
    }

    /** A function of each of some columns, computed side by side. */
    public <T> List<T> ofEach(List<Integer> columns, IntFunction<T> function) {
        return Parallel.map(columns.size(), 50L * columns.size() * count(), i -> function.apply(columns.get(i)));
    }

    /** Whether the likelihood changes at all: without informative sites, it is constant but for rounding. */
    public boolean likelihoodVaries() {
        Sample sample = new Sample(pooled(DrawLayout.LOG_LIKELIHOOD));
        return sample.quantile(1) - sample.quantile(0) > 1e-6;
    }
}
