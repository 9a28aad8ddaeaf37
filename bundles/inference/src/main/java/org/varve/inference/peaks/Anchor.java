package org.varve.inference.peaks;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.varve.api.density.Density;
import org.varve.api.density.Range;
import org.varve.api.model.Calibration;
import org.varve.inference.chain.Recipe;
import org.varve.inference.chain.Scout;
import org.varve.inference.chain.StartingState;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Position;

/** Where a scout starts: in the place that one fossil, or one clock's sequences, would choose if the others said little. */
interface Anchor {
    Anchor NONE = (recipe, passes, random) -> StartingState.draw(recipe, random);

    /** Throws an {@link InputException} if the prior has no such place. */
    Position start(Recipe recipe, int passes, RandomGenerator random);

    /** One calibration is held to a range of ages, and the others are flattened. */
    static Anchor within(int calibration, Range bulk) {
        return (recipe, passes, random) -> {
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
            return settle(recipe.withModel(recipe.model().withCalibrations(changed)), passes, random);
        };
    }

    /** The ages fit one clock's sequences alone. */
    static Anchor byClock(int clock) {
        return (recipe, passes, random) -> {
            Position own =
                    settle(recipe.withExpansions(List.of(recipe.expansions().get(clock))), passes, random);
            ChainState state = new ChainState(recipe.model(), recipe.space(), own);
            StartingState.fit(state, recipe.expansions());
            // The other clocks start as loose as their prior is on average, and this one as it was.
            int[] spreads = recipe.space()
                    .indicesOf(requireNonNull(recipe.model().clocks()).parameters());
            double[] typical = recipe.space().typicalCoordinates();
            for (int spread : spreads) {
                int[] coordinates = recipe.space().coordinatesOf(spread);
                IntStream.range(0, coordinates.length)
                        .filter(other -> other != clock)
                        .forEach(other -> state.coordinates[coordinates[other]] = typical[coordinates[other]]);
            }
            return state.position();
        };
    }

    private static Position settle(Recipe recipe, int passes, RandomGenerator random) {
        try (Scout scout = new Scout(recipe, StartingState.draw(recipe, random), random)) {
            IntStream.range(0, passes).forEach(pass -> scout.advance(PeakSearch.cooling(recipe, pass)));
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
