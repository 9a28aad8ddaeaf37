package org.varve.inference;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.DatingModel;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Snapshot;
import org.varve.inference.likelihood.ArcsineExpansion;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.likelihood.Expansion;
import org.varve.inference.likelihood.LikelihoodFit;
import org.varve.inference.state.ParameterSpace;

/**
 * What the chains of a run share.
 *
 * @param expansions one per clock, or none without data
 * @param typicalAges rough posterior ages, by which nodes are grouped for moves
 */
record Groundwork(DatingModel model, ParameterSpace space, List<Expansion> expansions, double[] typicalAges) {
    private static final int MOST_FITS = 8;

    /** The fit is kept once it errs by less than this at the posterior's centre, in log likelihood. */
    private static final double GOOD_FIT = 1;

    /**
     * Expands the likelihood around its peak, samples on that, and expands again around the sample's centre. The
     * clock may hold the lengths far from the peak, and at the centre no length is on its bound of 0.
     */
    static Groundwork lay(
            DatingModel model, @Nullable LikelihoodBackend backend, long seed, Consumer<String> progress) {
        ParameterSpace space = new ParameterSpace(model);
        if (!model.needsBackend()) {
            List<Expansion> given = given(model, space);
            return new Groundwork(
                    model,
                    space,
                    given,
                    new Pilot(model, space, given, seed).run(given).ages());
        }
        try (ExactLikelihood exact = new ExactLikelihood(model, space, requireNonNull(backend))) {
            List<LikelihoodFit> fits = IntStream.range(0, model.clockCount())
                    .mapToObj(clock -> new LikelihoodFit(model, space, exact, clock))
                    .toList();
            List<Expansion> expansions = new ArrayList<>();
            for (LikelihoodFit fit : fits) {
                progress.accept("Finding the branch lengths");
                expansions.add(fit.expand(fit.peak(), false, reporter(progress, 0, expansions.size(), fits.size())));
            }
            Pilot pilot = new Pilot(model, space, expansions, seed);
            for (int round = 1; ; round++) {
                Pilot.Centre centre = pilot.run(expansions);
                boolean settled = true;
                for (int clock = 0; clock < fits.size(); clock++) {
                    double[] point = centre.points().get(clock);
                    LikelihoodFit fit = fits.get(clock);
                    boolean good = Math.abs(fit.error(expansions.get(clock), point)) < GOOD_FIT;
                    if (round == 1 || !good) {
                        expansions.set(
                                clock,
                                fit.expand(
                                        fit.toward(expansions.get(clock), point),
                                        true,
                                        reporter(progress, round, clock, fits.size())));
                    }
                    settled &= good;
                }
                if (settled || round == MOST_FITS) {
                    return new Groundwork(model, space, List.copyOf(expansions), centre.ages());
                }
            }
        }
    }

    private static DoubleConsumer reporter(Consumer<String> progress, int round, int clock, int clocks) {
        return done -> progress.accept("Fitting the likelihood's shape, round " + (round + 1) + ": "
                + Math.round(100 * (clock + done) / clocks) + "%");
    }

    private static List<Expansion> given(DatingModel model, ParameterSpace space) {
        if (!(model.data() instanceof SequenceData.Hessians hessians)) {
            return List.of();
        }
        return IntStream.range(0, hessians.loci().size())
                .mapToObj(clock ->
                        ArcsineExpansion.of(model, space, clock, hessians.loci().get(clock), hessians.states()))
                .toList();
    }

    Snapshot save() {
        Map<String, double[]> arrays = new LinkedHashMap<>();
        arrays.put("typical ages", typicalAges);
        if (model.needsBackend()) {
            expansions.forEach(expansion -> expansion.save(arrays));
        }
        return new Snapshot(arrays);
    }

    static Groundwork load(DatingModel model, Snapshot snapshot) {
        ParameterSpace space = new ParameterSpace(model);
        List<Expansion> expansions = model.needsBackend()
                ? IntStream.range(0, model.clockCount())
                        .mapToObj(clock -> Expansion.load(model, space, clock, snapshot))
                        .toList()
                : given(model, space);
        return new Groundwork(model, space, expansions, snapshot.get("typical ages"));
    }
}
