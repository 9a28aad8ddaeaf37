package org.varve.likelihood.beagle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;
import org.varve.testkit.PlainLikelihood;
import org.varve.testkit.Prerequisites;
import org.varve.testkit.RandomProblems;

/** Branches lie on many scales, so every one is held to the central differences of {@link PlainLikelihood}. */
class RescalingTest {
    private final LikelihoodBackend backend = new BeagleBackend().on(Integer.getInteger("varve.beagle", 0));

    /** In the last, some inner branches have no length, where the differences would need a negative one. */
    @ParameterizedTest
    @CsvSource({"false, 0", "true, 0", "false, 5"})
    void everyDerivativeOfARescaledTreeAgrees(boolean caterpillar, int emptyEvery) {
        Prerequisites.require(backend.obstacle(Alphabet.DNA, 2).isEmpty(), "BEAGLE");
        RandomGenerator random = new SplittableRandom(1);
        Topology topology = RandomProblems.topology(260, caterpillar, random);
        SitePatterns patterns = RandomProblems.patterns(Alphabet.DNA, 260, 2, random);
        SiteProcess process = RandomProblems.process(4, 2, 0, random);
        double[] lengths = random.doubles(topology.nodes(), 0.05, 0.3).toArray();
        for (int node = topology.tips(); emptyEvery > 0 && node < topology.root(); node += emptyEvery) {
            lengths[node] = 0;
        }
        double[] gradient = new double[lengths.length];
        try (LikelihoodKernel kernel = backend.open(patterns, 2)) {
            kernel.gradient(topology, lengths, process, gradient);
        }
        double step = 1e-5;
        for (int branch = 0; branch < topology.root(); branch++) {
            if (lengths[branch] > 0) {
                double[] moved = lengths.clone();
                moved[branch] += step;
                double above = PlainLikelihood.of(patterns, topology, moved, process);
                moved[branch] -= 2 * step;
                double slope = (above - PlainLikelihood.of(patterns, topology, moved, process)) / (2 * step);
                assertThat(gradient[branch]).as("branch %d", branch).isCloseTo(slope, within(1e-5));
            }
        }
    }
}
