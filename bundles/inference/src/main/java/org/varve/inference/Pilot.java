package org.varve.inference;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.varve.inference.chain.Recipe;
import org.varve.inference.chain.Scout;
import org.varve.inference.likelihood.Axes;
import org.varve.inference.likelihood.Expansion;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Position;

/** A short chain on the surrogate alone, which shows roughly where the posterior lies. */
final class Pilot {
    static final int PROBES = 20;

    private static final int PASSES = 120;

    /** The mean age of each node. */
    final double[] ages;

    final Position last;

    /** By clock and pass, the point on the expansion's axes. */
    private final double[][][] points;

    /** A start that has {@code settled} needs fewer passes before those that count. */
    Pilot(Recipe recipe, Position start, boolean settled, RandomGenerator random, Consumer<String> progress) {
        ages = new double[start.ages().length];
        points = new double[recipe.expansions().size()][PASSES][];
        try (Scout scout = new Scout(recipe, start, random)) {
            ChainState state = scout.state();
            for (int pass = settled ? -PASSES / 3 : -PASSES; pass < PASSES; pass++) {
                progress.accept("Finding the posterior's centre");
                scout.advance(1);
                if (pass >= 0) {
                    Arrays.setAll(ages, node -> ages[node] + state.ages[node] / PASSES);
                    for (Expansion expansion : recipe.expansions()) {
                        Axes axes = expansion.axes();
                        points[axes.clock()][pass] = IntStream.range(0, axes.count())
                                .mapToDouble(axis -> axes.read(state, axis))
                                .toArray();
                    }
                }
            }
            last = state.position();
        }
    }

    /** Some of the points on a clock's axes, evenly spaced. */
    List<double[]> probes(int clock) {
        return IntStream.range(0, PROBES)
                .mapToObj(probe -> points[clock][probe * PASSES / PROBES])
                .toList();
    }

    double[] centre(int clock) {
        double[] centre = new double[points[clock][0].length];
        for (double[] point : points[clock]) {
            Arrays.setAll(centre, axis -> centre[axis] + point[axis] / PASSES);
        }
        return centre;
    }
}
