package org.varve.inference.likelihood;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.PatternLikelihoods;
import org.varve.api.model.Model;
import org.varve.api.model.Partition;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Sampler;
import org.varve.api.sampling.Snapshot;
import org.varve.api.sampling.Target;
import org.varve.domain.FixedModels;
import org.varve.domain.SiteEvolver;
import org.varve.host.Threads;
import org.varve.inference.PosteriorSampler;
import org.varve.inference.chain.Recipe;
import org.varve.inference.chain.StartingState;
import org.varve.inference.state.ChainState;
import org.varve.likelihood.vector.VectorBackend;
import org.varve.phylo.Alphabet;
import org.varve.statistics.MonteCarlo;
import org.varve.testkit.LocalJob;

class AllocationsTest {
    private static final String MIXTURE = "LG+FMIX{C10pi1:1:1,C10pi4:1:1,C10pi8:1:1}";

    private static final String PROFILES = "LG+C10+G16{0.1}+PMSF";

    private static final int SITES = 1500;

    @TempDir
    Path folder;

    private final RandomGenerator random = new SplittableRandom(1);

    /** Every third site is constant but for its gaps, and the others have ever more states. */
    private String fasta() {
        return "ABCDEFG"
                .chars()
                .mapToObj(taxon -> IntStream.range(0, 60)
                        .mapToObj(site -> random.nextInt(4) == 0
                                ? "-"
                                : ""
                                        + "LEFKAGWDIS"
                                                .charAt((site + random.nextInt(site % 3 == 0 ? 1 : 2 + site / 10))
                                                        % 10))
                        .collect(Collectors.joining("", ">" + (char) taxon + "\n", "\n")))
                .collect(Collectors.joining());
    }

    private Model model(String substitution, String... settings) {
        return LocalJob.discovering(folder)
                .with("a.fasta", fasta())
                .with("t.nwk", "((((A,B),C),D),((E,F),G));")
                .with("a.toml", "alignment='a.fasta'\ntree='t.nwk'\npriors.clock_rate=0.5\n")
                .analysis(
                        "a.toml",
                        SequenceData.Use.EXACT,
                        Stream.concat(Stream.of("substitution=" + substitution), Arrays.stream(settings))
                                .toArray(String[]::new))
                .model();
    }

    private static PatternLikelihoods at(ExactLikelihood exact, ChainState state, double stretch) {
        Draw draw = state.draw(0, 0, 0);
        return exact.kernel(0)
                .byPattern(
                        draw.topology(),
                        Arrays.stream(exact.lengthsOf(0, draw))
                                .map(length -> stretch * length)
                                .toArray(),
                        exact.process(0, state.values));
    }

    /**
     * Samples that are drawn given a state keep the posterior if, for any other state, the mean ratio of their two sums is that of the whole
     * likelihoods. Their chances come from a third state. Samples that ignore the state are the negative control.
     */
    @ParameterizedTest
    @ValueSource(strings = {MIXTURE + "+I{0.2}+G8{0.3}", PROFILES})
    void theRatioOfTwoStatesHasTheRightMean(String substitution) {
        Model model = model(substitution);
        Recipe recipe = new Recipe(model, null);
        ChainState state = new ChainState(model, recipe.space(), StartingState.draw(recipe, random));
        try (ExactLikelihood exact = new ExactLikelihood(model, recipe.space(), new VectorBackend())) {
            PatternLikelihoods here = at(exact, state, 1);
            PatternLikelihoods there = at(exact, state, 1.3);
            at(exact, state, 0.03);
            ComponentSets blind = exact.mixture(0).sets();
            Allocations allocations = new Allocations(model, exact);
            allocations.referToLast(0);
            assertThat(allocations.restricts()).isTrue();
            int patterns = model.partitions().get(0).patterns().count();
            ToDoubleFunction<Runnable> score = draw -> {
                MonteCarlo ratio = MonteCarlo.of(DoubleStream.generate(() -> {
                            draw.run();
                            PatternLikelihoods before = at(exact, state, 1);
                            assertThat(exact.of(state.draw(0, 0, 0))).isCloseTo(before.total(), within(1e-9));
                            PatternLikelihoods after = at(exact, state, 1.3);
                            allocations.release();
                            return IntStream.range(0, patterns)
                                    .mapToDouble(
                                            p -> Math.exp(after.log(p) - before.log(p) - there.log(p) + here.log(p)))
                                    .average()
                                    .orElseThrow();
                        })
                        .limit(150)
                        .toArray());
                return Math.abs(ratio.mean() - 1) / ratio.standardError();
            };
            assertThat(score.applyAsDouble(() -> allocations.draw(state, random)))
                    .isLessThan(4);
            assertThat(score.applyAsDouble(() -> {
                        double[][] factors = blind.none();
                        IntStream.range(0, patterns).forEach(p -> blind.sample(p, random.nextDouble(), factors));
                        exact.mixture(0).restrict(factors);
                    }))
                    .isGreaterThan(4);
        }
    }

    /** Warm-up keeps to fixed samples. Sampling draws them anew beside free weights or rates, and else takes the whole mixture. A snapshot in any of these must lead where the unbroken chain goes.
     */
    @ParameterizedTest
    @ValueSource(strings = {PROFILES, "LG+FMIX{C10pi1,C10pi4,C10pi8}+G16{0.1}", "LG+FMIX{C10pi1,C10pi4,C10pi8}+R2"})
    void aChainResumesExactly(String substitution) {
        Sampler.Chains chains =
                new PosteriorSampler().prepare(model(substitution), new VectorBackend(), 1, progress -> {});
        try (Chain unbroken = chains.open(Target.posterior(0), 0, null)) {
            unbroken.advance(32, true);
            assertThat(unbroken.snapshot().arrays()).containsKey("cut mixtures");
            for (boolean tuning : new boolean[] {true, false, false}) {
                try (Chain resumed = chains.open(Target.posterior(0), 0, unbroken.snapshot())) {
                    unbroken.advance(2, tuning);
                    resumed.advance(2, tuning);
                    assertSame(resumed.snapshot(), unbroken.snapshot());
                }
            }
            try (Chain whole = chains.open(new Target(true, 0.5, null, 0, List.of(), 0), 0, null)) {
                whole.moveTo(unbroken.snapshot());
                assertThat(unbroken.draw().logLikelihood()).isCloseTo(whole.exactLogLikelihood(), within(1e-8));
            }
        }
    }

    /** Each clock's fit cuts down its own partitions, while the others' run. */
    @Test
    void severalClocksAreFittedAlikeOnAnyNumberOfThreads() {
        LocalJob.discovering(folder).with("b.fasta", fasta()).with("c.fasta", fasta());
        Model model = model(PROFILES, "alignment=*.fasta", "model.partitions=files", "model.clocks=per-partition");
        assertThat(model.clockCount()).isEqualTo(3);
        Supplier<Snapshot> fit = () -> requireNonNull(new PosteriorSampler()
                .prepare(model, new VectorBackend(), 1, progress -> {})
                .saved()
                .fit());
        assertSame(Threads.helped(3, fit), fit.get());
    }

    /** Sequences under LG with four rates, on a comb. */
    private Model ratesAlone(int taxa) {
        List<String> names =
                IntStream.range(0, taxa).mapToObj(taxon -> "t" + taxon).toList();
        LocalJob job = LocalJob.discovering(folder)
                .with(
                        "r.fasta",
                        names.stream().map(name -> ">" + name + "\nEF\n").collect(Collectors.joining()))
                .with(
                        "r.nwk",
                        names.stream()
                                        .reduce((clade, name) -> "(" + clade + "," + name + ")")
                                        .orElseThrow() + ";")
                .with(
                        "r.toml",
                        "alignment='r.fasta'\ntree='r.nwk'\npriors.clock_rate=0.5\nmodel.substitution='LG+G4'\n");
        Model bare = job.analysis("r.toml", SequenceData.Use.EXACT).model();
        Partition partition = bare.partitions().get(0);
        SiteEvolver evolver = new SiteEvolver(
                bare.topology(),
                random.doubles(bare.topology().nodes(), 0.1, 0.3).toArray(),
                FixedModels.process(FixedModels.siteModel(job, "LG+G4{0.5}", partition.patterns())));
        byte[][] states = new byte[SITES][bare.topology().nodes()];
        Arrays.stream(states).forEach(site -> evolver.evolve(0, site, random));
        return job.with(
                        "r.fasta",
                        IntStream.range(0, taxa)
                                .mapToObj(taxon -> Arrays.stream(states)
                                        .map(site ->
                                                "" + Alphabet.PROTEIN.letters().charAt(site[taxon]))
                                        .collect(Collectors.joining(
                                                "", ">" + bare.taxa().name(taxon) + "\n", "\n")))
                                .collect(Collectors.joining()))
                .analysis("r.toml", SequenceData.Use.EXACT)
                .model();
    }

    /** The expected values are the sums of all four rates, from the plain kernel. */
    @Test
    void aChainOnTheCoreOfRatesHasTheWholeLikelihood() {
        Model model = ratesAlone(90);
        VectorBackend backend = new VectorBackend();
        Partition partition = model.partitions().get(0);
        Sampler.Chains chains = new PosteriorSampler().prepare(model, backend, 1, progress -> {});
        try (Chain chain = chains.open(Target.posterior(0), 0, null);
                LikelihoodKernel plain = backend.open(partition.patterns(), 4)) {
            chain.advance(35, true);
            assertThat(chain.snapshot().arrays()).containsKey("cut mixtures");
            try (Chain resumed = chains.open(Target.posterior(0), 0, chain.snapshot())) {
                for (int i = 0; i < 10; i++) {
                    chain.advance(1, false);
                    Draw draw = chain.draw();
                    double whole = plain.logLikelihood(
                            draw.topology(),
                            draw.lengths()[0],
                            partition
                                    .model()
                                    .process(model.valuesOf(partition.model().parameters(), draw.values())));
                    assertThat(draw.logLikelihood()).isCloseTo(whole, within(1e-5));
                }
                resumed.advance(10, false);
                assertSame(resumed.snapshot(), chain.snapshot());
            }
        }
    }

    @Test
    void theRatesOfFewTaxaAreNotCutDown() {
        assertThat(Allocations.areFor(ratesAlone(12), new VectorBackend())).isFalse();
    }

    private static void assertSame(Snapshot found, Snapshot expected) {
        expected.arrays()
                .forEach((name, values) -> assertThat(found.get(name)).as(name).containsExactly(values));
    }

    /** With gaps, each draw of the profiles meets the sites' paths in another order. A history must not depend on those before it. */
    @Test
    void aHistoryFollowsItsOwnProfiles() {
        Model model = model(MIXTURE + "+G8{0.3}");
        Recipe recipe = new Recipe(model, null);
        ChainState state = new ChainState(model, recipe.space(), StartingState.draw(recipe, random));
        List<Axes> axes = List.of(Axes.ofAlignments(model, recipe.space(), 0));
        try (ExactLikelihood exact = new ExactLikelihood(model, recipe.space(), new VectorBackend())) {
            Allocations allocations = new Allocations(model, exact);
            exact.renew(state);
            allocations.referToLast(0);
            assertThat(allocations.restricts()).isTrue();
            Histories used = new Histories(model, exact, axes);
            for (int round = 0; round < 4; round++) {
                allocations.draw(state, random);
                Histories fresh = new Histories(model, exact, axes);
                used.draw(state, new SplittableRandom(round));
                fresh.draw(state, new SplittableRandom(round));
                assertThat(used.value(state)).isEqualTo(fresh.value(state));
            }
        }
    }
}
