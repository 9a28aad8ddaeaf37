package org.varve.inference;

import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import org.varve.api.model.DatingModel;
import org.varve.inference.likelihood.Expansion;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.ParameterSpace;
import org.varve.statistics.Seeds;

/** A short chain on the surrogate alone, which finds roughly where the posterior is. */
final class Pilot {
    private static final int ITERATIONS = 30;

    /** The mean ages, and the mean point on each clock's axes. */
    record Centre(double[] ages, List<double[]> points) {}

    private final ChainState state;
    private final RandomGenerator random;

    Pilot(DatingModel model, ParameterSpace space, List<Expansion> expansions, long seed) {
        random = Seeds.stream(seed, "pilot");
        state = StartingState.draw(model, space, expansions, random);
    }

    /** Goes on from where the last call ended. */
    Centre run(List<Expansion> expansions) {
        Engine engine = new Engine(state, expansions);
        Centre centre = new Centre(
                new double[state.ages.length],
                expansions.stream()
                        .map(expansion -> new double[expansion.axes().count()])
                        .toList());
        Schedule schedule = new Schedule(engine, state.ages.clone());
        for (int iteration = -ITERATIONS; iteration < ITERATIONS; iteration++) {
            schedule.surrogateIteration(random, true);
            engine.refresh();
            if (iteration >= 0) {
                Arrays.setAll(centre.ages(), node -> centre.ages()[node] + state.ages[node] / ITERATIONS);
                for (Expansion expansion : expansions) {
                    double[] point = centre.points().get(expansion.axes().clock());
                    Arrays.setAll(point, axis -> point[axis] + expansion.axes().read(state, axis) / ITERATIONS);
                }
            }
        }
        return centre;
    }
}
