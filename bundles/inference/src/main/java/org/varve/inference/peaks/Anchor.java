package org.varve.inference.peaks;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.varve.api.density.Density;
import org.varve.api.density.Range;
import org.varve.api.model.Branches;
import org.varve.api.model.Calibration;
import org.varve.api.model.Clocks;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.OneRate;
import org.varve.inference.chain.Recipe;
import org.varve.inference.chain.Scout;
import org.varve.inference.chain.StartingState;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Position;

/** Where a scout starts: in the place that one fossil, or one clock's sequences, would choose if the others said little. */
interface Anchor {
    /** By how many log units a clock's spread starts below its usual value. */
    double TIGHTENING = 2.5;

    Anchor NONE = (recipe, passes, random, proceed) -> StartingState.forScout(recipe, random, proceed);

    /** Throws an {@link InputException} if the prior has no such place. {@code proceed} may stop the work. */
    Position start(Recipe recipe, int passes, RandomGenerator random, Runnable proceed);

    /** One calibration is held to a range of ages, and the others are flattened. */
    static Anchor within(int calibration, Range bulk) {
        return (recipe, passes, random, proceed) -> {
            List<Calibration> all = recipe.model().calibrations();
            List<Calibration> changed = IntStream.range(0, all.size())
                    .mapToObj(k -> all.get(k)
                            .with(
                                    new Flattened(
                                            all.get(k).density(),
                                            k == calibration
                                                    ? bulk
                                                    : all.get(k).density().support()),
                                    all.get(k).expression()))
                    .toList();
            return settle(recipe.withModel(recipe.model().withCalibrations(changed)), passes, random, proceed);
        };
    }

    /** The ages fit one clock's sequences as if it were strict. It starts all but so, and the others as loose as their prior is on average. */
    static Anchor byClock(int clock) {
        return (recipe, passes, random, proceed) -> {
            Model model = recipe.model();
            Clocks clocks = requireNonNull(model.clocks());
            Model strict = new Model(
                    model.trees(),
                    new Branches.Dated(
                            model.chronology(), new Clocks(new OneRate(), clocks.rate(), clocks.parameters())),
                    model.data());
            ChainState state = new ChainState(
                    model,
                    recipe.space(),
                    settle(
                            recipe.withModel(strict)
                                    .withExpansions(List.of(recipe.expansions().get(clock))),
                            2 * passes,
                            random,
                            proceed));
            double[] own = state.logLengths[clock].clone();
            StartingState.fit(state, recipe.expansions());
            System.arraycopy(own, 0, state.logLengths[clock], 0, own.length);
            for (ModelParameter spread :
                    clocks.parameters().stream().filter(ModelParameter::isFree).toList()) {
                int parameter = recipe.space().indexOf(spread);
                int coordinate = recipe.space().coordinatesOf(parameter)[clock];
                double typical = state.coordinates[coordinate];
                state.setCoordinate(coordinate, typical - TIGHTENING);
                if (!state.deriveParameters() || !Double.isFinite(recipe.space().logPrior(parameter, state.values))) {
                    state.setCoordinate(coordinate, typical);
                }
            }
            return state.position();
        };
    }

    private static Position settle(Recipe recipe, int passes, RandomGenerator random, Runnable proceed) {
        try (Scout scout = new Scout(recipe, StartingState.forScout(recipe, random, proceed), random)) {
            for (int pass = 0; pass < passes; pass++) {
                proceed.run();
                scout.advance(Scouts.cooling(recipe, pass));
            }
            return scout.state().position();
        }
    }

    /** A low power of a density, cut to a range. It is not normalised, which a scout does not need. */
    record Flattened(Density density, Range support) implements Density {
        private static final double POWER = 0.05;

        @Override
        public double logDensity(double age) {
            return age >= support.min() && age <= support.max()
                    ? POWER * density.logDensity(age)
                    : Double.NEGATIVE_INFINITY;
        }

        @Override
        public Range statedBounds() {
            return new Range(Math.max(0, support.min()), support.max());
        }

        @Override
        public double quantile(double probability) {
            return Math.max(support.min(), Math.min(support.max(), density.quantile(probability)));
        }
    }
}
