package org.varve.priors;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.Job;
import org.varve.api.Parallel;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Model;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Sampler;
import org.varve.api.sampling.Snapshot;
import org.varve.api.sampling.Target;
import org.varve.runs.Providers;
import org.varve.statistics.Seeds;

/** Two chains on a prior, with their draws of some ages. They can stop after any draw, and go on exactly from a snapshot. */
final class PriorChains implements AutoCloseable {
    static final int TUNING = 200;

    /** By chain, each draw's ages. */
    private final List<List<double[]>> rows = List.of(new ArrayList<>(), new ArrayList<>());

    private final Model model;
    private final List<Ancestor> nodes;
    private final int[] fixed;
    private final long seed;
    private final Job job;
    private final @Nullable Snapshot earlier;
    private List<Chain> chains = List.of();
    private int thinning = 1;
    private long iterations;

    PriorChains(Model model, List<Ancestor> nodes, long seed, @Nullable Snapshot earlier, Job job) {
        this.model = model.withoutSequences();
        this.nodes = nodes;
        this.seed = seed;
        this.earlier = earlier;
        this.job = job;
        fixed = model.hasFixedNodes()
                ? nodes.stream().mapToInt(model.chronology()::node).toArray()
                : new int[0];
        if (earlier != null) {
            thinning = (int) earlier.get("place")[0];
            iterations = (long) earlier.get("place")[1];
            IntStream.range(0, 2)
                    .forEach(chain -> rows.get(chain)
                            .addAll(earlier.part("draw of " + chain + ": ")
                                    .arrays()
                                    .values()));
        }
    }

    /** The draws of each chain. */
    int length() {
        return rows.get(0).size();
    }

    int thinning() {
        return thinning;
    }

    /** Of each chain, tuning included. */
    long iterations() {
        return iterations;
    }

    boolean hasMoved() {
        return !chains.isEmpty();
    }

    private void open() {
        Sampler.Chains sampler = Providers.only(job, Sampler.class)
                .prepare(model, null, Seeds.stream(seed, "effective prior").nextLong(), job::progress);
        chains = Parallel.map(
                2,
                Parallel.COARSE,
                chain -> sampler.open(
                        Target.posterior(0), chain, earlier == null ? null : earlier.part("chain " + chain + ": ")));
    }

    /** Makes so many iterations of tuning or, once that is over, so many draws. */
    void advance(int count) {
        if (chains.isEmpty()) {
            open();
        }
        if (iterations < TUNING) {
            int tuning = (int) Math.min(count, TUNING - iterations);
            Parallel.forEach(2, Parallel.COARSE, chain -> chains.get(chain).advance(tuning, true));
            iterations += tuning;
            return;
        }
        Parallel.forEach(2, Parallel.COARSE, chain -> {
            for (int i = 0; i < count; i++) {
                chains.get(chain).advance(thinning, false);
                Draw draw = chains.get(chain).draw();
                rows.get(chain)
                        .add(IntStream.range(0, nodes.size())
                                .mapToDouble(k -> fixed.length > 0 ? draw.ages()[fixed[k]] : draw.age(nodes.get(k)))
                                .toArray());
            }
        });
        iterations += (long) count * thinning;
    }

    /** Keeps every other draw, and so every other one to come. */
    void thin() {
        for (List<double[]> own : rows) {
            List<double[]> kept = IntStream.range(0, own.size() / 2)
                    .mapToObj(i -> own.get(2 * i + 1))
                    .toList();
            own.clear();
            own.addAll(kept);
        }
        thinning *= 2;
    }

    /** One node's draws, by chain. */
    double[][] series(int node) {
        return rows.stream()
                .map(own -> own.stream().mapToDouble(row -> row[node]).toArray())
                .toArray(double[][]::new);
    }

    void save(Map<String, double[]> arrays) {
        arrays.put("place", new double[] {thinning, (double) iterations});
        for (int chain = 0; chain < 2; chain++) {
            String prefix = "chain " + chain + ": ";
            chains.get(chain).snapshot().arrays().forEach((name, values) -> arrays.put(prefix + name, values));
            for (int i = 0; i < length(); i++) {
                arrays.put("draw of " + chain + ": " + i, rows.get(chain).get(i));
            }
        }
    }

    @Override
    public void close() {
        chains.forEach(Chain::close);
    }
}
