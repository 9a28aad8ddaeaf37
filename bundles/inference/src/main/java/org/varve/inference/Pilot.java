package org.varve.inference;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.varve.api.sampling.Snapshot;
import org.varve.inference.chain.Recipe;
import org.varve.inference.chain.Scout;
import org.varve.inference.likelihood.Axes;
import org.varve.inference.likelihood.Expansion;
import org.varve.inference.moves.Means;
import org.varve.inference.moves.Typical;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Position;

/** A short chain on the surrogate alone, which shows roughly where the posterior lies. */
final class Pilot {
    static final int PROBES = 20;

    private static final int PASSES = 120;

    final Typical typical;

    final Position last;

    private final Snapshot result;

    /** From what {@link #run} returned. */
    Pilot(Snapshot result) {
        this.result = result;
        typical = Typical.load(result);
        last = Position.load("last ", result);
    }

    /** A start that has {@code settled} needs fewer passes before those that count. A pass has so many {@code sweeps}. */
    static Snapshot run(
            Recipe recipe,
            Position start,
            boolean settled,
            int sweeps,
            RandomGenerator random,
            Consumer<String> progress) {
        Map<String, double[]> arrays = new LinkedHashMap<>();
        Runnable report = () -> progress.accept("Finding the posterior's centre");
        try (Scout scout = new Scout(recipe, start, random)) {
            ChainState state = scout.state();
            Means means = new Means(state);
            for (int pass = settled ? -PASSES / 3 : -PASSES; pass < PASSES; pass++) {
                report.run();
                if (pass == -PASSES / 3) {
                    scout.ascend(report);
                }
                for (int sweep = 0; sweep < sweeps; sweep++) {
                    scout.advance(1);
                }
                if (pass >= 0) {
                    means.add();
                    for (Expansion expansion : recipe.expansions()) {
                        Axes axes = expansion.axes();
                        double[] point = axes.read(state);
                        double[] centre =
                                arrays.computeIfAbsent("centre " + axes.clock(), name -> new double[point.length]);
                        Arrays.setAll(centre, axis -> centre[axis] + point[axis] / PASSES);
                        if (pass % (PASSES / PROBES) == 0) {
                            arrays.put("probe " + axes.clock() + " " + pass, point);
                        }
                    }
                }
            }
            state.position().save("last ", arrays);
            means.typical().save(arrays);
        }
        return new Snapshot(arrays);
    }

    /** Some of the points on a clock's axes, evenly spaced. */
    List<double[]> probes(int clock) {
        return IntStream.range(0, PROBES)
                .mapToObj(probe -> result.get("probe " + clock + " " + probe * (PASSES / PROBES)))
                .toList();
    }

    double[] centre(int clock) {
        return result.get("centre " + clock);
    }
}
