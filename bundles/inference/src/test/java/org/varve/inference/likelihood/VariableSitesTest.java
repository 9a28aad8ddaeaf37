package org.varve.inference.likelihood;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.PartialsKernel;
import org.varve.api.likelihood.PatternLikelihoods;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.likelihood.VariableSites;
import org.varve.domain.PatternSlopes;
import org.varve.likelihood.vector.VectorBackend;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.Ascertainment;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;
import org.varve.statistics.MonteCarlo;
import org.varve.testkit.BackendContract;
import org.varve.testkit.RandomProblems;

class VariableSitesTest {
    private static final int COMPONENTS = 6;

    private final RandomGenerator random = new SplittableRandom(1);
    private final Topology topology = RandomProblems.topology(4, false, random);
    private final SiteProcess process = RandomProblems.mixture(4, 2, 3, 0, random);
    private final double[] lengths = random.doubles(topology.nodes(), 0.01, 0.3).toArray();

    /** All 64 sites of three taxa, once each. The fourth lacks the partition. */
    private SitePatterns variable() {
        byte[][] codes = new byte[4][64];
        for (int site = 0; site < 64; site++) {
            for (int taxon = 0; taxon < 3; taxon++) {
                codes[taxon][site] = (byte) Alphabet.DNA.codeOf(1 << ((site >> (2 * taxon)) & 3));
            }
            codes[3][site] = Alphabet.DNA.missing();
        }
        return SitePatterns.of(Alignment.of(topology.taxa(), Alphabet.DNA, codes))
                .given(Ascertainment.SEQUENCED_TAXA);
    }

    @Test
    void theVariableSitesHaveTheProbabilityOneOnEveryKernel() {
        SitePatterns patterns = variable();
        assertThat(patterns.sites()).isEqualTo(60);
        try (LikelihoodKernel kernel = VariableSites.open(new VectorBackend(), patterns, COMPONENTS);
                PartialsKernel partials =
                        VariableSites.openPartials(new VectorBackend(), patterns, COMPONENTS, topology.nodes())) {
            PatternLikelihoods each = kernel.byPattern(topology, lengths, process);
            assertThat(IntStream.range(0, 60)
                            .mapToDouble(pattern -> Math.exp(each.log(pattern)))
                            .sum())
                    .isCloseTo(1, within(1e-12));
            assertThat(kernel.logLikelihood(topology, lengths, process)).isCloseTo(each.total(), within(1e-9));
            assertThat(kernel.gradient(topology, lengths, process, new double[lengths.length]))
                    .isCloseTo(each.total(), within(1e-9));
            assertThat(BackendContract.stepByStep(partials, topology, lengths, process))
                    .isCloseTo(each.total(), within(1e-9));
        }
    }

    /** By Fisher's identity, a history's slope along all log lengths has the likelihood's as its mean. The seen sites alone are the control. */
    @Test
    void historiesHaveTheLikelihoodsSlope() {
        try (LikelihoodKernel kernel = VariableSites.open(new VectorBackend(), variable(), COMPONENTS);
                LikelihoodKernel plain = new VectorBackend().open(variable(), COMPONENTS)) {
            assertThat(kernel.drawsSubstitutions(process)).isTrue();
            double[] gradient = new double[lengths.length];
            kernel.gradient(topology, lengths, process, gradient);
            double slope = IntStream.range(0, topology.root())
                    .mapToDouble(branch -> gradient[branch] * lengths[branch])
                    .sum();
            ToDoubleFunction<LikelihoodKernel> score = drawing -> {
                MonteCarlo mean = MonteCarlo.of(random.longs(4000)
                        .mapToObj(seed -> drawing.drawSubstitutions(topology, lengths, process, seed))
                        .mapToDouble(drawn -> Arrays.stream(drawn.counts()).sum()
                                - Arrays.stream(drawn.hazards()).sum())
                        .toArray());
                return Math.abs(mean.mean() - slope) / mean.standardError();
            };
            assertThat(score.applyAsDouble(kernel)).isLessThan(4);
            assertThat(score.applyAsDouble(plain)).isGreaterThan(4);
        }
    }

    /** The expected values are differences of each pattern's log likelihood. */
    @Test
    void theSlopesByWeightsAndRatesHaveTheCorrection() {
        double step = 1e-6;
        List<SiteProcess.Component> moved = new ArrayList<>(process.components());
        for (int k = 0; k < 2; k++) {
            SiteProcess.Component own = moved.get(k);
            moved.set(
                    k,
                    new SiteProcess.Component(
                            own.weight() + (2 * k - 1) * step / 10, own.rate() * (1 + k * step), own.system()));
        }
        SiteProcess other = new SiteProcess(moved, process.frequencies(), 0);
        try (LikelihoodKernel kernel = VariableSites.open(new VectorBackend(), variable(), COMPONENTS)) {
            PatternLikelihoods here = kernel.byPattern(topology, lengths, process);
            PatternLikelihoods there = kernel.byPattern(topology, lengths, other);
            assertThat(new PatternSlopes(variable(), topology, lengths, process, kernel, step).toward(other, 0))
                    .containsExactly(
                            IntStream.range(0, 60)
                                    .mapToDouble(pattern -> (there.log(pattern) - here.log(pattern)) / step)
                                    .toArray(),
                            within(1e-4));
        }
    }

    @Test
    void aTreeOnWhichRoundingHidesAllChangeIsRefused() {
        try (LikelihoodKernel kernel = VariableSites.open(new VectorBackend(), variable(), COMPONENTS)) {
            assertThat(kernel.logLikelihood(
                            topology,
                            random.doubles(topology.nodes(), 1e-17, 1e-16).toArray(),
                            process))
                    .isEqualTo(Double.NEGATIVE_INFINITY);
        }
    }
}
