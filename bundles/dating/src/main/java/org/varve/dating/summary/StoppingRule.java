package org.varve.dating.summary;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.api.model.Model;
import org.varve.api.sampling.Peaks;
import org.varve.domain.samples.CladeCensus;
import org.varve.domain.samples.TreeSample;
import org.varve.phylo.Constraint;
import org.varve.phylo.ConstraintMatcher;
import org.varve.runs.RunOptions;
import org.varve.statistics.Mixing;
import org.varve.statistics.MonteCarlo;
import org.varve.statistics.Sample;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** Judges a run's draws: every age and parameter, the likelihood, the clades in doubt, the hypotheses and the peaks. */
public final class StoppingRule {
    /** A clade is watched while it is in doubt: between this probability and 1 minus it. */
    private static final double DOUBTFUL = 0.05;

    /** A hypothesis counts as having the usual ESS when its probability has this standard error. */
    private static final double HYPOTHESIS_ERROR = 0.01;

    /** A peak is weighed once the chains have entered it so often. */
    private static final int FEWEST_ENTRIES = 10;

    /** At this R-hat, the chains hardly overlap. */
    private static final double FAR_APART = 2;

    private static final double RARE = 0.01;
    private static final int FEWEST_TREES = 400;
    private static final int MOST_SPARE_DRAWS = 10_000;

    /** The spare draws' iterations times the taxa and the clocks, which is a second or two. */
    private static final double SPARE_SWEEPS = 1e5;

    private StoppingRule() {}

    /** Whether the chains mix within their peaks, which is all that warm-up asks. So few draws say little of how clades mix. */
    public static Verdict ofWarmUp(Draws draws) {
        Peaks peaks = draws.layout.peaks;
        IntFunction<Mixing> measure =
                column -> peaks.count() == 0 ? draws.roughMixing(column) : Mixing.ofValues(withinPeaks(draws, column));
        Verdict all = scalars(draws, measure);
        Verdict awaited = draws.layout.model.trees().fixed() ? all : scalars(draws, ofTree(draws), measure);
        return awaited.withPeaks(List.of(), separatePeaks(draws, all));
    }

    /** Scouts have settled the substitution parameters. Those are many, so in a short stage one of them would mostly seem slow by chance. */
    private static Map<Integer, String> ofTree(Draws draws) {
        Map<Integer, String> watched = watched(draws);
        draws.layout.model.data().parameters().stream()
                .flatMap(parameter -> parameter.columns().stream())
                .forEach(name -> watched.remove(draws.layout.parameters.get(name)));
        return watched;
    }

    /** Chains that each mix well, far from each other, are on peaks that the search missed. */
    private static List<String> separatePeaks(Draws draws, Verdict verdict) {
        if (!(verdict.rhat() > FAR_APART)
                || !draws.chains().stream()
                        .allMatch(chain -> scalars(
                                                new Draws(draws.layout, List.of(chain)),
                                                column -> Mixing.ofValues(new double[][] {
                                                    chain.stream()
                                                            .mapToDouble(row -> row[column])
                                                            .toArray()
                                                }))
                                        .ess()
                                > 0.1 * chain.size())) {
            return List.of();
        }
        return Arrays.stream(draws.series(
                        draws.layout.traced().getOrDefault(verdict.leastAgreed(), DrawLayout.LOG_LIKELIHOOD)))
                .map(chain -> verdict.leastAgreed() + " near " + Numbers.rounded(new Sample(chain).mean(), 5))
                .toList();
    }

    private static double[][] withinPeaks(Draws draws, int column) {
        Map<Double, Double> means = draws.chains().stream()
                .flatMap(List::stream)
                .collect(Collectors.groupingBy(
                        row -> row[DrawLayout.PEAK], Collectors.averagingDouble(row -> row[column])));
        return draws.series(row -> row[column] - requireNonNull(means.get(row[DrawLayout.PEAK])));
    }

    /** The verdict without ranks, which is quicker, and never worse. */
    public static Verdict rough(Draws draws) {
        return whole(scalars(draws, draws::roughMixing), draws, List.of());
    }

    public static Verdict of(Draws draws) {
        List<Verdict.Weight> weights = new ArrayList<>();
        Model model = draws.layout.model;
        Set<Integer> seen = new HashSet<>();
        BiConsumer<String, Integer> watch = (name, column) -> {
            if (seen.add(column)) {
                Mode.of(draws.series(column), draws.mixing(column).ess())
                        .forEach(mode -> weights.add(
                                new Verdict.Weight(name + " near " + Numbers.rounded(mode.mean(), 3), mode.share())));
            }
        };
        model.calibrations().forEach(calibration -> watch.accept(calibration.label(), draws.layout.age(calibration)));
        if (model.isDated()) {
            watch.accept("the root", draws.layout.age(model.topology().root()));
        }
        return whole(scalars(draws, draws::mixing), draws, weights);
    }

    /** The columns, with their names. */
    static Map<Integer, String> watched(Draws draws) {
        Map<Integer, String> watched = new LinkedHashMap<>();
        draws.layout.traced().forEach((name, column) -> watched.putIfAbsent(column, name));
        watched.keySet().removeAll(draws.layout.modelLabels.values());
        watched.keySet().removeAll(draws.layout.interchangeable);
        if (draws.likelihoodVaries()) {
            watched.put(DrawLayout.LOG_LIKELIHOOD, "likelihood");
        }
        return watched;
    }

    private static Verdict scalars(Draws draws, IntFunction<Mixing> measure) {
        return scalars(draws, watched(draws), measure);
    }

    private static Verdict scalars(Draws draws, Map<Integer, String> watched, IntFunction<Mixing> measure) {
        Verdict worst = Verdict.EMPTY;
        Iterator<String> names = watched.values().iterator();
        for (Mixing mixing : draws.ofEach(List.copyOf(watched.keySet()), measure)) {
            worst = worst.with(names.next(), mixing);
        }
        return worst;
    }

    /** The clades that are watched: none on a given tree, and beside fossils those of the living taxa. */
    static Optional<CladeCensus> census(Draws draws) {
        Model model = draws.layout.model;
        return model.trees().fixed()
                ? Optional.empty()
                : FossilTips.areFossils(model)
                        ? draws.living().map(living -> living.census)
                        : Optional.of(draws.census());
    }

    private static Verdict withClades(Verdict scalars, Draws draws) {
        return census(draws)
                .map(census -> withClades(
                        draws.living()
                                .map(living -> FossilRule.withLivingAges(scalars, living))
                                .orElse(scalars),
                        census,
                        draws.count()))
                .orElse(scalars);
    }

    /** The verdict on the clades, the hypotheses and the peaks alone. */
    static Verdict ofTopology(Draws draws) {
        return whole(Verdict.EMPTY, draws, List.of());
    }

    static boolean isDoubtful(CladeCensus.Clade clade, int draws, double least) {
        return Math.abs((double) clade.trees().cardinality() / draws - 0.5) < 0.5 - least;
    }

    static Verdict withClades(Verdict others, CladeCensus census, int draws) {
        Verdict verdict = others.withSplits(census.meanDifference());
        for (CladeCensus.Clade clade : census.common) {
            if (isDoubtful(clade, draws, DOUBTFUL)) {
                verdict = verdict.with(
                        "the clade of " + Spelling.list(census.names(clade.taxa())),
                        new Mixing(census.sample.share(clade.trees()).ess(), 0));
            }
        }
        return verdict;
    }

    private static Verdict whole(Verdict scalars, Draws draws, List<Verdict.Weight> ofAges) {
        Model model = draws.layout.model;
        Verdict verdict = withClades(scalars, draws);
        for (Map.Entry<String, Constraint> hypothesis : model.trees().fixed()
                ? Set.<Map.Entry<String, Constraint>>of()
                : draws.layout.analysis.hypotheses().entrySet()) {
            TreeSample sample = draws.census().sample;
            double error = sample.share(sample.select(
                            new ConstraintMatcher(hypothesis.getValue(), model.tips(), model.isDated())::matches))
                    .standardError();
            verdict = verdict.with(
                    "the hypothesis " + hypothesis.getKey(),
                    new Mixing(RunOptions.USUAL_ESS * Math.pow(HYPOTHESIS_ERROR / error, 2), 0));
        }
        List<Verdict.Weight> weights = new ArrayList<>(ofAges);
        List<String> unweighed = new ArrayList<>();
        Peaks peaks = draws.layout.peaks;
        for (int peak = 0; peak < peaks.count(); peak++) {
            double[][] inside = indicator(draws, peak);
            MonteCarlo share = MonteCarlo.of(inside);
            long entries = Arrays.stream(inside)
                    .mapToLong(chain -> IntStream.range(1, chain.length)
                            .filter(i -> chain[i] > chain[i - 1])
                            .count())
                    .sum();
            // A peak with nearly all the draws is weighed when the others are.
            if (entries < FEWEST_ENTRIES
                    && share.mean() < 1 - RARE
                    && !(share.mean() < RARE
                            && peaks.isNegligibleIfUnvisited(peak, draws.draws().get(0)))) {
                unweighed.add(peaks.describe(peak));
            } else if (Math.abs(share.mean() - 0.5) < 0.5 - DOUBTFUL && !peaks.haveJumps()) {
                verdict = verdict.with("the peak with " + peaks.describe(peak), new Mixing(share.ess(), 0));
            } else if (share.mean() > RARE && share.mean() < 1 - RARE && peaks.haveJumps()) {
                weights.add(new Verdict.Weight(peaks.describe(peak), share));
            }
        }
        return verdict.withPeaks(weights, unweighed);
    }

    static double[][] indicator(Draws draws, int peak) {
        return draws.series(row -> row[DrawLayout.PEAK] == peak ? 1 : 0);
    }

    /**
     * Thinning aims at this many draws per effective one, for the slowest quantity. Clades often mix far faster than that,
     * and thinning by it would throw their precision away. Large trees fill the disk sooner.
     */
    public static double drawsPerEss(Model model) {
        return model.trees().fixed() || model.tipTable().fixedBackbone() ? 4 : model.tips() <= 100 ? 40 : 20;
    }

    /** The same by an ESS of warm-up. The slowest among many partitions is there mostly one that stuck by chance, and it then gets further tries. */
    public static double drawsPerWarmEss(Model model) {
        return drawsPerEss(model)
                * (model.trees().fixed()
                        ? Math.max(1, Math.min(4, model.partitions().size() / 4.0))
                        : 1);
    }

    /** The draws that a run makes, time permitting, even if fewer meet the rule: a probability of a few percent needs more than a mean does. */
    public static int spareDraws(Draws draws, Verdict verdict, int thinning, int ess) {
        Model model = draws.layout.model;
        // A calibration that the posterior lies outside of often keeps a small peak of its own.
        boolean mayHavePeaks = !model.trees().fixed()
                || !verdict.weights().isEmpty()
                || model.calibrations().stream()
                        .anyMatch(calibration -> !calibration.density().parts().isEmpty()
                                || PriorComparison.isFarOutside(
                                        calibration.density(),
                                        new Sample(draws.pooled(draws.layout.age(calibration))).quantile(0.5)));

        double affordable =
                Math.min(2e8 / model.work(), SPARE_SWEEPS / (model.tips() * Math.max(1, model.clockCount())));
        // A run that asks for less than the usual ESS, as a pilot does, is in haste.
        double share = Math.pow(Math.min(1, (double) ess / RunOptions.USUAL_ESS), 2);
        return mayHavePeaks
                ? (int) Math.max(FEWEST_TREES, share * Math.min(MOST_SPARE_DRAWS, affordable / thinning))
                : 0;
    }
}
