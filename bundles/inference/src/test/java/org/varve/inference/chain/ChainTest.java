package org.varve.inference.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.JobStopped;
import org.varve.api.model.Chronology;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Sampler;
import org.varve.api.sampling.Snapshot;
import org.varve.api.sampling.Target;
import org.varve.inference.PosteriorSampler;
import org.varve.inference.state.StartingAges;
import org.varve.likelihood.vector.VectorBackend;
import org.varve.statistics.MonteCarlo;
import org.varve.statistics.Sample;
import org.varve.testkit.LocalJob;

class ChainTest {
    @TempDir
    Path folder;

    private Model twoSequences(int sites, int differences) {
        return LocalJob.discovering(folder)
                .with(
                        "a.fasta",
                        ">A\n" + "A".repeat(sites) + "\n>B\n" + "C".repeat(differences)
                                + "A".repeat(sites - differences) + "\n")
                .with("t.nwk", "(A,B)'uniform(1, 3)';")
                .with(
                        "a.toml",
                        "alignment='a.fasta'\ntree='t.nwk'\n[model]\nsubstitution='JC'\nclock='strict'\ntree_prior='flat'\n[priors]\nclock_rate='lognormal(-2, 1)'\n")
                .analysis("a.toml", SequenceData.Use.EXACT)
                .model();
    }

    /** Identical, ordinary and saturated sequences; the expected means come from a grid on the JC formula. */
    @ParameterizedTest
    @CsvSource({"4, 3", "50, 0", "500, 60", "200, 150"})
    void aPosteriorAgreesWithQuadrature(int sites, int differences) {
        double[] sums = new double[3];
        for (int i = 0; i < 400; i++) {
            for (int j = 0; j < 3000; j++) {
                double age = 1 + (i + 0.5) / 200;
                double logRate = -10 + j / 200.0;
                double changed = 0.75 * (1 - Math.exp(-8 * age * Math.exp(logRate) / 3));
                double weight = Math.exp(differences * Math.log(changed)
                        + (sites - differences) * Math.log(1 - changed)
                        - Math.pow(logRate + 2, 2) / 2);
                sums[0] += weight;
                sums[1] += weight * age;
                sums[2] += weight * logRate;
            }
        }
        double[][] batches = new double[2][50];
        try (Chain chain = new PosteriorSampler()
                .prepare(twoSequences(sites, differences), new VectorBackend(), 1, progress -> {})
                .open(Target.posterior(0), 0, null)) {
            chain.advance(300, true);
            for (int i = 0; i < 20_000; i++) {
                chain.advance(1, false);
                batches[0][i / 400] += chain.draw().ages()[2] / 400;
                batches[1][i / 400] += Math.log(chain.draw().values()[0]) / 400;
            }
        }
        for (int k = 0; k < 2; k++) {
            Sample means = new Sample(batches[k]);
            assertThat(means.sd() / Math.sqrt(50)).isLessThan(0.02);
            assertThat(means.mean()).isCloseTo(sums[k + 1] / sums[0], within(4 * means.sd() / Math.sqrt(50)));
        }
    }

    /**
     * Two white-noise branches of duration 1 have a gamma sum with the shape 2m/σ² and the scale σ², here 0.002 and 0.5: most
     * of the prior is below 1e-100. The expected probability of a visible length is a sum on a grid of the JC formula.
     */
    @ParameterizedTest
    @CsvSource({"20, 0", "20, 1"})
    void aWhiteNoiseLengthLeavesAndEntersItsSpikeAsQuadratureSays(int sites, int differences) {
        double shape = 0.002;
        double visible = 0;
        double mass = differences == 0 ? Math.exp(-40 * shape) / shape : 0;
        for (double logLength = -39.995; logLength < 4; logLength += 0.01) {
            double changed = -0.75 * Math.expm1(-4 * Math.exp(logLength) / 3);
            double weight = 0.01
                    * Math.exp(shape * logLength - 2 * Math.exp(logLength))
                    * Math.pow(changed, differences)
                    * Math.pow(1 - changed, sites - differences);
            mass += weight;
            visible += logLength > (differences == 0 ? -12 : -3) ? weight : 0;
        }
        Model given = LocalJob.discovering(folder)
                .with(
                        "a.fasta",
                        ">A\n" + "A".repeat(sites) + "\n>B\n" + "C".repeat(differences)
                                + "A".repeat(sites - differences) + "\n")
                .with("t.nwk", "(A,B)'uniform(0.9999, 1.0001)';")
                .with(
                        "a.toml",
                        "alignment='a.fasta'\ntree='t.nwk'\n[model]\nsubstitution='JC'\nclock='igr'\ntree_prior='flat'\n[priors]\nclock_rate=0.0005\nclock_variance=0.5\n")
                .analysis("a.toml", SequenceData.Use.EXACT)
                .model();
        double[] batches = new double[50];
        try (Chain chain = new PosteriorSampler()
                .prepare(given, new VectorBackend(), 1, progress -> {})
                .open(Target.posterior(0), 0, null)) {
            chain.advance(300, true);
            for (int i = 0; i < 20_000; i++) {
                chain.advance(1, false);
                double[] lengths = chain.draw().lengths()[0];
                batches[i / 400] += Math.log(lengths[0] + lengths[1]) > (differences == 0 ? -12 : -3) ? 1.0 / 400 : 0;
            }
        }
        Sample means = new Sample(batches);
        assertThat(means.sd() / Math.sqrt(50)).isLessThan(0.1 * visible / mass);
        assertThat(means.mean()).isCloseTo(visible / mass, within(4 * means.sd() / Math.sqrt(50)));
    }

    /** A Gamma(5) rate with Dirichlet(1) shares makes five partitions' distances independent exponentials. */
    @Test
    void manyPartitionsThatAreCorrectedOneByOneAgreeWithQuadrature() {
        int[] differences = {0, 2, 10, 30, 60};
        LocalJob job = LocalJob.discovering(folder).with("t.nwk", "(A,B)'uniform(0.9999, 1.0001)';");
        for (int p = 0; p < 5; p++) {
            job.with(
                    p + ".fasta",
                    ">A\n" + "A".repeat(100) + "\n>B\n" + "C".repeat(differences[p]) + "A".repeat(100 - differences[p])
                            + "\n");
        }
        job.with(
                "a.toml",
                "alignment='*.fasta'\ntree='t.nwk'\n[model]\npartitions='files'\nsubstitution='JC'\nclock='strict'\ntree_prior='flat'\n[priors]\nclock_rate='gamma(5, 25)'\n");
        double[][] batches = new double[5][50];
        try (Chain chain = new PosteriorSampler()
                .prepare(job.analysis("a.toml", SequenceData.Use.EXACT).model(), new VectorBackend(), 1, progress -> {})
                .open(Target.posterior(0), 0, null)) {
            chain.advance(300, true);
            for (int i = 0; i < 10_000; i++) {
                chain.advance(1, false);
                double[] values = chain.draw().values();
                for (int p = 0; p < 5; p++) {
                    batches[p][i / 200] += 10 * values[0] * values[1 + p] / 200;
                }
            }
        }
        for (int p = 0; p < 5; p++) {
            double mass = 0;
            double moment = 0;
            for (int i = 0; i < 100_000; i++) {
                double distance = (i + 0.5) * 1e-4;
                double changed = 0.75 * (1 - Math.exp(-4 * distance / 3));
                double weight = Math.exp(differences[p] * Math.log(changed)
                        + (100 - differences[p]) * Math.log(1 - changed)
                        - 2.5 * distance);
                mass += weight;
                moment += weight * distance;
            }
            Sample means = new Sample(batches[p]);
            assertThat(means.sd() / Math.sqrt(50)).isLessThan(0.03 * moment / mass);
            assertThat(means.mean())
                    .as("partition %d", p)
                    .isCloseTo(moment / mass, within(4 * means.sd() / Math.sqrt(50)));
        }
    }

    @Test
    void aChainRestoredAtEveryIterationMatchesAnUnbrokenOne() {
        KnownPrior prior = new KnownPrior("autocorrelated", false, "conditional", folder);
        Model model = prior.simulate(prior.draw(), 200, 1);
        Sampler.Chains chains = new PosteriorSampler().prepare(model, new VectorBackend(), 5, progress -> {});
        Sampler.Chains reloaded = new PosteriorSampler()
                .prepare(model, new VectorBackend(), 5, chains.saved(), unfinished -> {}, progress -> {});
        Snapshot snapshot = null;
        for (int iteration = 0; iteration < 300; iteration++) {
            try (Chain chain = reloaded.open(Target.posterior(0), 1, snapshot)) {
                chain.advance(1, iteration < 100);
                snapshot = chain.snapshot();
            }
        }
        try (Chain unbroken = chains.open(Target.posterior(0), 1, null)) {
            unbroken.advance(100, true);
            unbroken.advance(200, false);
            assertThat(snapshot.arrays())
                    .usingRecursiveComparison()
                    .isEqualTo(unbroken.snapshot().arrays());
        }
    }

    /** Chains that take their surrogate to be as rough as this, whatever it is. */
    private static Sampler.Chains withRoughness(Model model, double roughness) {
        PosteriorSampler sampler = new PosteriorSampler();
        Sampler.Saved saved =
                sampler.prepare(model, new VectorBackend(), 1, progress -> {}).saved();
        Map<String, double[]> fit = new HashMap<>(saved.fit().arrays());
        fit.put("roughness", new double[] {roughness});
        return sampler.prepare(
                model,
                new VectorBackend(),
                1,
                new Sampler.Saved(new Snapshot(fit), saved.search()),
                unfinished -> {},
                progress -> {});
    }

    /**
     * Neither is the expected value: they share few moves, and no code that computes a likelihood's rise but that of histories. One taxon lacks a partition,
     * so histories have a path of two edges. Stretched twentyfold, the long edges are saturated.
     */
    @ParameterizedTest
    @CsvSource({
        "lognormal, false, false, 1",
        "autocorrelated, true, false, 1",
        "strict, false, false, 1",
        "lognormal, false, true, 1",
        "autocorrelated, true, true, 1",
        "strict, false, true, 20"
    })
    void theSurrogateAndKeptPartialsGiveOnePosterior(
            String clock, boolean perPartition, boolean histories, double stretch) {
        KnownPrior prior = new KnownPrior(clock, perPartition, "birth-death", folder);
        Model model = prior.simulate(prior.draw(), 300, stretch);
        Recipe bare = new Recipe(model, new VectorBackend());
        List<List<Draw>> samples = new ArrayList<>();
        for (Chain opened : List.of(
                withRoughness(model, histories ? 100 : 0).open(Target.posterior(0), 0, null),
                new MarkovChain(
                        bare, Target.posterior(0), 1, () -> StartingState.draw(bare, new SplittableRandom(1)), null))) {
            try (Chain chain = opened) {
                chain.advance(300, true);
                // An iteration on the surrogate computes far fewer exact likelihoods.
                int thinning = !samples.isEmpty() ? 1 : histories ? 3 : 8;
                samples.add(Stream.generate(() -> {
                            chain.advance(thinning, false);
                            return chain.draw();
                        })
                        .limit(5000)
                        .toList());
                assertThat(chain.acceptance().containsKey("exact correction")).isEqualTo(samples.size() == 1);
                assertThat(chain.acceptance().containsKey("one age, rates fixed, on histories"))
                        .isEqualTo(samples.size() == 2 || histories);
            }
        }
        Function<Draw, double[]> features =
                draw -> Stream.of(draw.ages(), draw.values(), draw.meanLengths(), new double[] {draw.logLikelihood()})
                        .flatMapToDouble(Arrays::stream)
                        .toArray();
        List<List<double[]>> rows = samples.stream()
                .map(sample -> sample.stream().map(features).toList())
                .toList();
        for (int i = 0; i < rows.get(0).get(0).length; i++) {
            int feature = i;
            List<MonteCarlo> means = rows.stream()
                    .map(sample -> MonteCarlo.of(
                            sample.stream().mapToDouble(row -> row[feature]).toArray()))
                    .toList();
            assertThat(means).allMatch(mean -> mean.ess() > 100);
            assertThat(means.get(0).mean())
                    .as("feature %d", i)
                    .isCloseTo(
                            means.get(1).mean(),
                            within(4.5
                                    * Math.hypot(
                                            means.get(0).standardError(),
                                            means.get(1).standardError())));
        }
    }

    @Test
    void everySeedStartsInsideNarrowNestedBoundsAndGaps() {
        Chronology chronology = LocalJob.discovering(folder)
                .with(
                        "t.nwk",
                        "(((((A,B)'uniform(9.99, 50)',C),D)'uniform(1, 10)',(E,F)'mixture(1: uniform(1, 2), 1: uniform(400, 500))'),G)'uniform(2, 10.001)';")
                .with("a.toml", "tree='t.nwk'")
                .analysis("a.toml", SequenceData.Use.IGNORED)
                .model()
                .chronology();
        for (int seed = 0; seed < 300; seed++) {
            double[] ages = StartingAges.draw(chronology, new SplittableRandom(seed));
            assertThat(chronology.calibrations())
                    .allMatch(calibration ->
                            Double.isFinite(calibration.density().logDensity(ages[chronology.node(calibration)])));
            assertThat(IntStream.range(0, ages.length - 1))
                    .allMatch(node -> ages[node] < ages[chronology.topology().parent(node)]);
        }
    }

    @Test
    void aPreparationThatIsStoppedAfterEveryStepEndsAsAnUnbrokenOne() {
        Model model = twoSequences(4, 3);
        Snapshot whole = new PosteriorSampler()
                .prepare(model, new VectorBackend(), 1, progress -> {})
                .saved()
                .fit();
        Sampler.Saved[] kept = {Sampler.Saved.NOTHING};
        int stops = 0;
        for (; kept[0].fit() == null; stops++) {
            try {
                kept[0] = new PosteriorSampler()
                        .prepare(
                                model,
                                new VectorBackend(),
                                1,
                                kept[0],
                                work -> {
                                    kept[0] = work;
                                    throw new JobStopped("Stopped.", JobStopped.Cause.OUT_OF_TIME);
                                },
                                progress -> {})
                        .saved();
            } catch (JobStopped e) {
                assertThat(stops)
                        .as("stops, each of which should keep one more step")
                        .isLessThan(30);
            }
        }
        assertThat(stops).isGreaterThan(4);
        assertThat(kept[0].fit().arrays()).usingRecursiveComparison().isEqualTo(whole.arrays());
    }
}
