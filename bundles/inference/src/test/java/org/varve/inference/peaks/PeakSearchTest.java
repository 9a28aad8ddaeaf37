package org.varve.inference.peaks;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Sampler;
import org.varve.inference.PosteriorSampler;
import org.varve.inference.chain.Recipe;
import org.varve.likelihood.vector.VectorBackend;
import org.varve.testkit.LocalJob;

class PeakSearchTest {
    private static final int SITES = 2000;

    private final RandomGenerator random = new SplittableRandom(1);
    private final StringBuilder fasta = new StringBuilder();

    private String ancestor() {
        return random.ints(SITES, 0, 4)
                .mapToObj(base -> "" + "ACGT".charAt(base))
                .collect(Collectors.joining());
    }

    /** A balanced tree below a sequence, whose branches have lognormal lengths. Its tips are named by their paths. */
    private String evolve(String name, int depth, String above) {
        double chance = 0.02 * Math.exp(0.4 * random.nextGaussian());
        String own = above.chars()
                .mapToObj(base -> "" + (random.nextDouble() < chance ? "ACGT".charAt(random.nextInt(4)) : (char) base))
                .collect(Collectors.joining());
        if (depth == 0) {
            fasta.append('>').append(name).append('\n').append(own).append('\n');
            return name;
        }
        return "(" + evolve(name + "a", depth - 1, own) + "," + evolve(name + "b", depth - 1, own) + ")";
    }

    /** Each of two competing fossils has much of the weight. A scout crosses between them now and then, and a short run may never. */
    @Test
    void aRareCrossingDoesNotMergeTwoPeaks(@TempDir Path folder) {
        String tree = evolve("t", 5, ancestor());

        Model model = LocalJob.discovering(folder)
                .with("a.fasta", fasta.toString())
                .with("t.nwk", tree + ";")
                .with(
                        "c.tsv",
                        "clade\ttaxa\tdensity\nroot\t\tuniform(44, 46)\nleft\tta*\tmixture(20: uniform(24, 27), 1: uniform(35, 38))\n")
                .with(
                        "a.toml",
                        "alignment = 'a.fasta'\ntree = 't.nwk'\ncalibrations = 'c.tsv'\nmodel.substitution = 'JC'")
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
        evolve("t", 6, ancestor());
        Model model = LocalJob.discovering(folder)
                .with("a.fasta", fasta.toString())
                .with("c.tsv", "clade\tmin\tmax\nroot\t44\t46\n")
                .with("a.toml", "alignment = 'a.fasta'\ncalibrations = 'c.tsv'")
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
