package org.varve.evidence;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Route;
import org.varve.api.sampling.Snapshot;
import org.varve.api.trees.EvidenceEstimator;
import org.varve.runs.Series;
import org.varve.statistics.Sample;
import org.varve.statistics.Seeds;

/** One path between two densities, with a chain at each of its powers. */
final class PowerPath {

    private static final int TUNING = 80;
    private static final int MOST_STONES = 2000;

    /** Powers are added until no step is longer than this, in standard deviations of U. */
    private static final double LONGEST_STEP = 0.8;

    /** A chain, and the draws that have been asked of it. */
    static final class Stone {
        final double power;
        final Series series;
        int wanted;

        Stone(double power, Series series, int wanted) {
            this.wanted = wanted;
            this.power = power;
            this.series = series;
        }

        double[] draws() {
            return series.column(0, wanted);
        }
    }

    final String name;
    final EvidenceEstimator estimator;

    /** Roughly the time of an iteration, by a fixed rule. */
    final double cost;

    /** Each chain makes at least so many draws. */
    final int firstDraws;

    final List<Stone> stones = new ArrayList<>();

    private final Path folder;
    private final long seed;
    private final Route.Chains chains;
    private final ToDoubleFunction<Draw> integrand;
    private double longestStep = LONGEST_STEP;

    PowerPath(
            String name,
            Path folder,
            long seed,
            EvidenceEstimator estimator,
            double cost,
            int firstDraws,
            Route.Chains chains,
            ToDoubleFunction<Draw> integrand,
            List<Snapshot> starts) {
        this.name = name;
        this.folder = folder;
        this.seed = seed;
        this.estimator = estimator;
        this.cost = cost;
        this.firstDraws = firstDraws;
        this.chains = chains;
        this.integrand = integrand;
        for (double power : estimator.powers()) {
            stones.add(stone(power, starts.get(stones.size() % starts.size())));
        }
    }

    static Path file(Path folder, String name, double power) {
        return folder.resolve(name + "-" + Long.toHexString(Double.doubleToLongBits(power)) + ".bin");
    }

    private Stone stone(double power, Snapshot start) {
        long bits = Double.doubleToLongBits(power);
        return new Stone(
                power,
                new Series(
                        file(folder, name, power),
                        TUNING,
                        snapshot -> {
                            Chain chain = chains.open(
                                    power, Seeds.stream(seed, name, bits).nextLong(), snapshot);
                            if (snapshot == null) {
                                chain.moveTo(start);
                            }
                            return chain;
                        },
                        draw -> new double[] {integrand.applyAsDouble(draw)}),
                firstDraws);
    }

    /** Halves each step that is too long, and says whether there was one. A new chain starts where the one above it is. */
    boolean refine() {
        int before = stones.size();
        double[] spreads = stones.stream()
                .mapToDouble(stone -> new Sample(stone.draws()).sd())
                .toArray();
        for (int k = before - 1; k > 0 && stones.size() < MOST_STONES; k--) {
            Stone above = stones.get(k);
            Stone below = stones.get(k - 1);
            double step = above.power - below.power;
            if (estimator instanceof BridgeSampling bridge) {
                if (BridgeSampling.overlap(below.draws(), above.draws(), step) < bridge.leastOverlap()) {
                    // A path that starts far from its end goes on by factors.
                    double between = below.power > 0
                            ? Math.sqrt(below.power * above.power)
                            : above.power / (above.power < 0.1 ? 8 : 2);
                    stones.add(k, stone(between, above.series.state()));
                }
                continue;
            }
            // A likelihood that underflows has no spread to measure, and the chain above it must tell.
            if (step * Math.max(spreads[k], Double.isNaN(spreads[k - 1]) ? 0 : spreads[k - 1]) > longestStep) {
                stones.add(k, stone(above.power - step / 2, above.series.state()));
            }
        }
        return stones.size() > before;
    }

    /** Asks for shorter steps, for an estimator whose error they would lower. */
    void shortenSteps() {
        longestStep /= 1.5;
    }

    EvidenceEstimator.Estimate estimate() {
        return estimator.estimate(
                stones.stream().mapToDouble(stone -> stone.power).toArray(),
                stones.stream().map(Stone::draws).toArray(double[][]::new));
    }
}
