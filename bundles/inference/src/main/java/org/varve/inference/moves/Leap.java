package org.varve.inference.moves;

import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.varve.api.density.Density;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Footprint;

/**
 * A scaling of ages whose steps reach from one part of a mixture to another. Small steps cannot cross the gap between
 * two competing fossils, and two chains on one side of it would agree on a wrong answer.
 *
 * @param logAges some quantiles of each part
 */
record Leap(Move scaling, double[] logAges) implements Move {
    private static final int QUANTILES = 8;

    static double[] logAges(Density mixture) {
        return mixture.parts().stream()
                .flatMapToDouble(part -> IntStream.range(0, QUANTILES)
                        .mapToDouble(k -> part.density().quantile((k + 0.5) / QUANTILES)))
                .filter(age -> age > 0)
                .map(Math::log)
                .toArray();
    }

    @Override
    public String name() {
        return "a leap between fossils";
    }

    @Override
    public Footprint footprint() {
        return scaling.footprint();
    }

    /** The difference of two like draws is symmetric. */
    @Override
    public double step(double tuned, RandomGenerator random) {
        double to = logAges[random.nextInt(logAges.length)];
        return to - logAges[random.nextInt(logAges.length)];
    }

    @Override
    public double apply(ChainState state, double step) {
        return scaling.apply(state, step);
    }
}
