package org.varve.inference.peaks;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Sampler;
import org.varve.inference.BalancedStudy;
import org.varve.inference.PosteriorSampler;
import org.varve.inference.chain.Recipe;
import org.varve.likelihood.vector.VectorBackend;

class PeakSearchTest {
    private final RandomGenerator random = new SplittableRandom(1);

    /** Each of two competing fossils has much of the weight. A scout crosses between them now and then, and a short run may never. */
    @Test
    void aRareCrossingDoesNotMergeTwoPeaks(@TempDir Path folder) {
        Model model = BalancedStudy.in(folder, 5, 1, 2000)
                .with(
                        "c.tsv",
                        "clade\ttaxa\tdensity\nroot\t\tuniform(44, 46)\nleft\tta*\tmixture(20: uniform(24, 27), 1: uniform(35, 38))\n")
                .with(
                        "a.toml",
                        "alignment = '0.fasta'\ntree = 't.nwk'\ncalibrations = 'c.tsv'\nmodel.substitution = 'JC'")
                .analysis("a.toml", SequenceData.Use.EXACT)
                .model();
        for (int seed = 1; seed <= 20; seed++) {
            Sampler.Chains chains = new PosteriorSampler().prepare(model, new VectorBackend(), seed, progress -> {});
            assertThat(chains.peaks().count()).as("seed %d", seed).isEqualTo(2);
        }
    }

    /** A job is stopped through its progress calls. In a shell or a server, work that makes none would keep its cores long after that. */
    @Test
    void aScoutReportsWhileItClimbsToItsStart(@TempDir Path folder) {
        Model model = BalancedStudy.in(folder, 6, 1, 2000)
                .with("c.tsv", "clade\tmin\tmax\nroot\t44\t46\n")
                .with("a.toml", "alignment = '0.fasta'\ncalibrations = 'c.tsv'")
                .analysis("a.toml", SequenceData.Use.EXACT)
                .model();
        AtomicInteger calls = new AtomicInteger();
        Anchor.NONE.start(new Recipe(model, new VectorBackend()), 1, random, calls::incrementAndGet);
        assertThat(calls).hasValueGreaterThan(model.topology().nodes());
    }

    @Test
    void aSeriesIsBrokenByOneStepToAnotherLevelAndNotByASpike() {
        double[] series = DoubleStream.generate(random::nextGaussian).limit(40).toArray();
        assertThat(Gaps.isBroken(series)).isFalse();
        series[20] += 30;
        assertThat(Gaps.isBroken(series)).isFalse();
        IntStream.range(21, series.length).forEach(i -> series[i] += 30);
        assertThat(Gaps.isBroken(series)).isTrue();
    }
}
