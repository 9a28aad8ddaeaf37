package org.varve.inference;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.Parallel;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Snapshot;
import org.varve.inference.chain.Recipe;
import org.varve.inference.chain.Redraws;
import org.varve.inference.chain.StartingState;
import org.varve.inference.likelihood.Allocations;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.likelihood.Expansion;
import org.varve.inference.likelihood.GivenExpansion;
import org.varve.inference.likelihood.LikelihoodFit;
import org.varve.inference.moves.Efforts;
import org.varve.inference.moves.Likenesses;
import org.varve.inference.moves.Typical;
import org.varve.inference.peaks.KeptWork;
import org.varve.inference.peaks.LikenessFit;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Embedding;
import org.varve.inference.state.Position;
import org.varve.statistics.Sample;
import org.varve.statistics.Seeds;

/**
 * Expands the likelihood around its peak, samples on that, and expands again around the sample's centre. The clock may
 * hold the lengths far from the peak, and at the centre no length is on its bound of 0.
 */
final class SurrogateFit implements AutoCloseable {
    private static final int MOST_FITS = 8;
    private static final int MOST_RAISED = 2;

    /** The fit is kept once it errs by less than this at the posterior's centre, in log likelihood. */
    private static final double GOOD_FIT = 1;

    /** A pilot's centre is noisy on every edge, so the error there grows with the tree, however often it is fitted. */
    private static final double GOOD_FIT_PER_TIP = 0.02;

    /** An error with a smaller SD than this lets through three corrections in five. */
    private static final double WORTH_TILTING = 0.7;

    /** A roughness from 20 probes is never found so many times too high by chance. */
    private static final double OVERSHOT = 3;

    /** On so small a tree, one more expansion is a small part of any run. */
    private static final int FEW_TIPS = 30;

    /** From this SD on, histories take over whatever a skew gains. */
    private static final double BEYOND_SKEWING = 3;

    /** With so many multiplications at each node, a likelihood costs several of a pilot's sweeps. */
    private static final double COSTLY = 1.5e6;

    /** The sweeps in each pass of a pilot then. Its probes are otherwise too much alike for a good tilt and skew. */
    private static final int SWEEPS_IF_COSTLY = 3;

    private final Recipe bare;
    private final KeptWork kept;
    private final Consumer<String> progress;
    private final @Nullable ExactLikelihood exact;

    /** One for each clock; none if the expansions are given, or there are no data. */
    private final List<LikelihoodFit> fits = new ArrayList<>();

    /** How often the fit has begun again at higher peaks. */
    private int raised;

    SurrogateFit(Recipe bare, KeptWork kept, Consumer<String> progress) {
        this.kept = kept;
        this.bare = bare;
        this.progress = progress;
        Model model = bare.model();
        exact = model.needsBackend() ? new ExactLikelihood(model, bare.space(), requireNonNull(bare.backend())) : null;
        for (int clock = 0; exact != null && clock < model.clockCount(); clock++) {
            fits.add(new LikelihoodFit(model, bare.space(), exact, clock));
        }
    }

    Recipe atPeak() {
        return bare.withExpansions(fits.isEmpty() ? given(bare) : byClock(this::atPeak));
    }

    private Expansion atPeak(int clock) {
        LikelihoodFit fit = fits.get(clock);
        KeptClimb climb = new KeptClimb(kept, clock, progress);
        Expansion expansion = expansion(0, clock, () -> {
            double[] peak = cutMixtures(clock, Allocations.Cut.PROFILES)
                    ? fit.peak(climb, () -> cutMixtures(clock, Allocations.Cut.COMPONENTS))
                    : fit.peak(climb);
            cutMixtures(clock, Allocations.Cut.COMPONENTS);
            return fit.expand(peak, false, reporter(0, clock));
        });
        climb.forget();
        return expansion;
    }

    /** Idle threads take some of the clocks. */
    private <T> List<T> byClock(IntFunction<T> work) {
        return Parallel.map(fits.size(), Parallel.COARSE, work);
    }

    /** The pilot starts from a position that has settled, if there is one. */
    Recipe atCentre(Recipe first, Optional<Position> settled, RandomGenerator random) {
        List<Expansion> expansions = new ArrayList<>(first.expansions());

        Pilot pilot = pilot(
                "first",
                first,
                settled.orElseGet(() -> StartingState.draw(first, random)),
                settled.isPresent(),
                random);
        for (int clock = 0; clock < fits.size(); clock++) {
            if (cutMixtures(clock, Allocations.Cut.COMPONENTS)) {
                // The cut is made here, whether or not the expansions are kept from an earlier sitting.
                fits.get(clock).toward(expansions.get(clock), pilot.centre(clock));
            }
        }

        Trial trial = new Trial(pilot, isCostly() ? errors(expansions, pilot) : new double[Pilot.PROBES]);
        if (trial.roughness() > WORTH_TILTING) {
            // What the first expansion misses on each edge has one sign, and would put the second off the centre.
            trial = tilt("first, tilted", first, expansions, trial, probes(pilot, true, 0), random)
                    .orElse(trial);
        }
        int round = 1;
        for (;
                round <= MOST_FITS && recentre(expansions, trial.pilot, tolerated(round, trial.roughness()), round);
                round++) {
            trial = trial("round " + round, first.withExpansions(expansions), trial, random);
        }
        if (trial.roughness() > WORTH_TILTING) {
            List<List<LikelihoodFit.Probe>> probes = probes(trial.pilot, true, round - 1);
            Optional<Trial> tilted = tilt("tilted", first, expansions, trial, probes, random);
            trial = tilted.orElse(trial);
            // A skew does not reach the tails, where a chain sticks. So the roughness, which calls for histories, is
            // that without it.
            if (tilted.isPresent() && trial.roughness() > WORTH_TILTING && trial.roughness() < BEYOND_SKEWING) {
                skew(expansions, probes, probes(trial.pilot, false, round - 1), trial.errors);
            }
        }
        Recipe fitted = first.withExpansions(expansions)
                .withRoughness(trial.roughness())
                .withTypical(trial.pilot.typical);
        return exact == null ? fitted : withLikenesses(fitted, exact, trial.pilot, random);
    }

    /** Saturated partitions have several peaks. If the search for those finds much higher ones, the fit is made again there. */
    private Recipe withLikenesses(Recipe fitted, ExactLikelihood exact, Pilot pilot, RandomGenerator random) {
        Model model = bare.model();
        ChainState last = new ChainState(model, bare.space(), pilot.last);
        ChainState state = pilot.typical.isWhole() && !Embedding.hasTips(model) ? pilot.typical.stateLike(last) : last;
        Likenesses likenesses = new LikenessFit(exact, kept, progress)
                .at(state, partition -> Redraws.serve(model, partition), random.nextLong());
        if (raised == MOST_RAISED || !likenesses.raise(state)) {
            return fitted.withEfforts(Efforts.EVEN.withLikenesses(likenesses));
        }
        raised++;
        List<Expansion> higher = byClock(clock -> expansion(
                0,
                clock,
                () -> fits.get(clock)
                        .expand(fitted.expansions().get(clock).axes().read(state), false, reporter(0, clock))));
        return atCentre(bare.withExpansions(higher), Optional.of(state.position()), random);
    }

    /** The name under which a step's result is kept. */
    private String named(String step) {
        return "higher, ".repeat(raised) + step;
    }

    /** A pilot, and the errors of its expansions at its probes. */
    private record Trial(Pilot pilot, double[] errors) {
        double roughness() {
            return new Sample(errors).sd();
        }
    }

    private Trial trial(String name, Recipe recipe, Trial before, RandomGenerator random) {
        Pilot pilot = pilot(name, recipe, before.pilot.last, true, random);
        return new Trial(pilot, errors(recipe.expansions(), pilot));
    }

    /** The error at the pilot's centre that calls for no round. A rough expansion may be right there, and have another place's curvature. */
    private double tolerated(int round, double roughness) {
        int tips = bare.model().tips();
        return round == 1 || (round == 2 && roughness > WORTH_TILTING && tips <= FEW_TIPS)
                ? 0
                : Math.max(roughness, Math.max(GOOD_FIT, GOOD_FIT_PER_TIP * tips));
    }

    /** Whether exact likelihoods will be most of the run, so that a closer fit is worth more pilots and probes. */
    private boolean isCostly() {
        return exact != null
                && bare.model().partitions().stream()
                                .mapToDouble(partition ->
                                        Math.pow(partition.patterns().typicalStates(), 2)
                                                * partition.patterns().count()
                                                * partition.model().categories())
                                .sum()
                        > COSTLY;
    }

    /** Tilts the expansions, unless that makes them far rougher: along a saturated ridge, a tilt can overshoot. */
    private Optional<Trial> tilt(
            String name,
            Recipe recipe,
            List<Expansion> expansions,
            Trial before,
            List<List<LikelihoodFit.Probe>> probes,
            RandomGenerator random) {
        List<Expansion> tilted = IntStream.range(0, fits.size())
                .mapToObj(clock -> fits.get(clock).tilted(expansions.get(clock), probes.get(clock)))
                .toList();
        Optional<Trial> after = Optional.of(trial(name, recipe.withExpansions(tilted), before, random))
                .filter(trial -> trial.roughness() < OVERSHOT * before.roughness());
        if (after.isPresent()) {
            Collections.copy(expansions, tilted);
        }
        return after;
    }

    private List<List<LikelihoodFit.Probe>> probes(Pilot pilot, boolean allAxes, int round) {
        return byClock(clock -> fits.get(clock).probe(pilot.probes(clock), allAxes, reporter(round, clock)));
    }

    /** Skews the expansions, if that lessens their errors at the later probes. The fit sees only slopes, so those values are a fair test. */
    private void skew(
            List<Expansion> expansions,
            List<List<LikelihoodFit.Probe>> earlier,
            List<List<LikelihoodFit.Probe>> later,
            double[] errors) {
        List<Expansion> skewed = byClock(clock -> fits.get(clock)
                .skewed(
                        expansions.get(clock),
                        Stream.concat(earlier.get(clock).stream(), later.get(clock).stream())
                                .toList()));
        double[] left = errors.clone();
        for (int clock = 0; clock < fits.size(); clock++) {
            for (int probe = 0; probe < left.length; probe++) {
                left[probe] -=
                        skewed.get(clock).skew().at(later.get(clock).get(probe).point());
            }
        }
        if (new Sample(left).sd() < new Sample(errors).sd()) {
            Collections.copy(expansions, skewed);
        }
    }

    private Pilot pilot(String name, Recipe recipe, Position start, boolean settled, RandomGenerator random) {
        // A pilot that was kept must leave the stream as one that runs does.
        RandomGenerator own = Seeds.stream(random.nextLong(), name);
        return new Pilot(kept.once(
                named("pilot " + name),
                () -> Pilot.run(recipe, start, settled, isCostly() ? SWEEPS_IF_COSTLY : 1, own, progress)));
    }

    private Expansion expansion(int round, int clock, Supplier<Expansion> fit) {
        Snapshot saved = kept.once(named("expansion " + round + " of " + clock), () -> {
            Map<String, double[]> arrays = new LinkedHashMap<>();
            fit.get().save(arrays);
            return new Snapshot(arrays);
        });
        return Expansion.load(bare.model(), bare.space(), clock, saved);
    }

    /** Expands again each likelihood that errs by more than this at the pilot's centre. False if there is none. */
    private boolean recentre(List<Expansion> expansions, Pilot pilot, double tolerated, int round) {
        return byClock(clock -> {
                    LikelihoodFit fit = fits.get(clock);
                    Expansion old = expansions.get(clock);
                    double[] centre = pilot.centre(clock);
                    boolean errs = !(Math.abs(fit.error(old, centre)) < tolerated);
                    if (errs) {
                        expansions.set(
                                clock,
                                expansion(
                                        round,
                                        clock,
                                        () -> fit.expand(fit.toward(old, centre), true, reporter(round, clock))));
                    }
                    return errs;
                })
                .contains(true);
    }

    /** The exact log likelihood less the expansions', in the pilot's states. Their SD is the roughness. */
    private double[] errors(List<Expansion> expansions, Pilot pilot) {
        return IntStream.range(0, Pilot.PROBES)
                .mapToDouble(probe -> IntStream.range(0, fits.size())
                        .mapToDouble(clock -> fits.get(clock)
                                .error(
                                        expansions.get(clock),
                                        pilot.probes(clock).get(probe)))
                        .sum())
                .toArray();
    }

    /** Whether there is a mixture to cut down. */
    private boolean cutMixtures(int clock, Allocations.Cut how) {
        return exact != null && new Allocations(bare.model(), exact).cut(clock, how);
    }

    private DoubleConsumer reporter(int round, int clock) {
        return done ->
                progress.accept("Fitting the likelihood's shape" + (fits.size() > 1 ? " on clock " + (clock + 1) : "")
                        + ", round " + (round + 1) + ": " + Math.round(100 * done) + "%");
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
        fitted.typical().save(arrays);
        fitted.efforts().likenesses().save(arrays);
        arrays.put("roughness", new double[] {fitted.roughness()});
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
        return bare.withExpansions(expansions)
                .withRoughness(fit.arrays().getOrDefault("roughness", new double[1])[0])
                .withTypical(Typical.load(fit))
                .withEfforts(Efforts.EVEN.withLikenesses(Likenesses.load(fit)));
    }

    @Override
    public void close() {
        if (exact != null) {
            exact.close();
        }
    }
}
