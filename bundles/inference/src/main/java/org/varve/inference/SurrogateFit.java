package org.varve.inference;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Snapshot;
import org.varve.inference.chain.Recipe;
import org.varve.inference.chain.Scout;
import org.varve.inference.chain.StartingState;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.likelihood.Expansion;
import org.varve.inference.likelihood.GivenExpansion;
import org.varve.inference.likelihood.LikelihoodFit;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Position;

/**
 * Expands the likelihood around its peak, samples on that, and expands again around the sample's centre. The clock may
 * hold the lengths far from the peak, and at the centre no length is on its bound of 0.
 */
final class SurrogateFit implements AutoCloseable {
    private static final int MOST_FITS = 8;
    private static final int PILOT_PASSES = 120;

    /** The fit is kept once it errs by less than this at the posterior's centre, in log likelihood. */
    private static final double GOOD_FIT = 1;

    private final Recipe bare;
    private final Consumer<String> progress;
    private final @Nullable ExactLikelihood exact;

    /** One for each clock; none if the expansions are given, or there are no data. */
    private final List<LikelihoodFit> fits = new ArrayList<>();

    SurrogateFit(Recipe bare, Consumer<String> progress) {
        this.bare = bare;
        this.progress = progress;
        Model model = bare.model();
        exact = model.needsBackend() ? new ExactLikelihood(model, bare.space(), requireNonNull(bare.backend())) : null;
        for (int clock = 0; exact != null && clock < model.clockCount(); clock++) {
            fits.add(new LikelihoodFit(model, bare.space(), exact, clock));
        }
    }

    Recipe atPeak() {
        List<Expansion> expansions = new ArrayList<>(given(bare));
        for (LikelihoodFit fit : fits) {
            progress.accept("Finding the branch lengths");
            expansions.add(fit.expand(fit.peak(), false, reporter(0, expansions.size())));
        }
        return bare.withExpansions(expansions);
    }

    /** The pilot starts from a position that has settled, if there is one. */
    Recipe atCentre(Recipe first, Optional<Position> settled, RandomGenerator random) {
        List<Expansion> expansions = new ArrayList<>(first.expansions());
        Position position = settled.orElseGet(() -> StartingState.draw(first, random));
        for (int round = 1; ; round++) {
            double[] ages = new double[position.ages().length];
            List<double[]> centres = expansions.stream()
                    .map(expansion -> new double[expansion.axes().count()])
                    .toList();
            try (Scout pilot = new Scout(first.withExpansions(expansions), position, random)) {
                ChainState state = pilot.state();
                for (int pass = settled.isPresent() || round > 1 ? -PILOT_PASSES / 3 : -PILOT_PASSES;
                        pass < PILOT_PASSES;
                        pass++) {
                    pilot.advance(1);
                    if (pass >= 0) {
                        Arrays.setAll(ages, node -> ages[node] + state.ages[node] / PILOT_PASSES);
                        for (Expansion expansion : expansions) {
                            double[] centre = centres.get(expansion.axes().clock());
                            Arrays.setAll(
                                    centre,
                                    axis -> centre[axis] + expansion.axes().read(state, axis) / PILOT_PASSES);
                        }
                    }
                }
                position = state.position();
            }
            boolean allGood = true;
            for (int clock = 0; clock < fits.size(); clock++) {
                LikelihoodFit fit = fits.get(clock);
                boolean good = Math.abs(fit.error(expansions.get(clock), centres.get(clock))) < GOOD_FIT;
                if (round == 1 || !good) {
                    expansions.set(
                            clock,
                            fit.expand(
                                    fit.toward(expansions.get(clock), centres.get(clock)),
                                    true,
                                    reporter(round, clock)));
                }
                allGood &= good;
            }
            if (allGood || round == MOST_FITS) {
                return first.withExpansions(expansions).withTypicalAges(ages);
            }
        }
    }

    private DoubleConsumer reporter(int round, int clock) {
        return done -> progress.accept("Fitting the likelihood's shape, round " + (round + 1) + ": "
                + Math.round(100 * (clock + done) / fits.size()) + "%");
    }

    private static List<Expansion> given(Recipe recipe) {
        if (!(recipe.model().data() instanceof SequenceData.Hessians hessians)) {
            return List.of();
        }
        return IntStream.range(0, hessians.loci().size())
                .mapToObj(clock -> GivenExpansion.of(recipe.model(), recipe.space(), clock, hessians))
                .toList();
    }

    static Snapshot save(Recipe fitted) {
        Map<String, double[]> arrays = new LinkedHashMap<>();
        arrays.put("typical ages", fitted.typicalAges());
        if (fitted.model().needsBackend()) {
            fitted.expansions().forEach(expansion -> expansion.save(arrays));
        }
        return new Snapshot(arrays);
    }

    static Recipe load(Recipe bare, Snapshot fit) {
        Model model = bare.model();
        List<Expansion> expansions = model.needsBackend()
                ? IntStream.range(0, model.clockCount())
                        .mapToObj(clock -> Expansion.load(model, bare.space(), clock, fit))
                        .toList()
                : given(bare);
        return bare.withExpansions(expansions).withTypicalAges(fit.get("typical ages"));
    }

    @Override
    public void close() {
        if (exact != null) {
            exact.close();
        }
    }
}
