package org.varve.inference.likelihood;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.PatternLikelihoods;
import org.varve.api.likelihood.SiteProcess;
import org.varve.likelihood.vector.VectorBackend;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;
import org.varve.testkit.RandomProblems;

class MixtureCoreTest {
    /** The expected value is the sum of all terms. The states run from the reference itself to a tree that is far too long or short. */
    @Test
    void itGivesTheWholeLikelihoodOrNone() {
        RandomGenerator random = new SplittableRandom(1);
        Topology topology = RandomProblems.topology(600, false, random);
        SitePatterns patterns = RandomProblems.patterns(Alphabet.DNA, 600, 900, random);
        SiteProcess process = RandomProblems.mixture(4, 2, 16, 0, random);
        double[] lengths = random.doubles(topology.nodes(), 0.01, 0.1).toArray();
        VectorBackend backend = new VectorBackend();
        try (LikelihoodKernel whole = backend.open(patterns, 32);
                MixtureCore core = MixtureCore.around(
                                whole.byPattern(topology, lengths, process), patterns, 32, backend)
                        .orElseThrow()) {
            for (int step = -12; step <= 12; step++) {
                double stretch = Math.exp(0.015 * step * Math.abs(step));
                double[] moved = Arrays.stream(lengths)
                        .map(length -> length * stretch * random.nextDouble(0.95, 1.05))
                        .toArray();
                Optional<PatternLikelihoods> found = core.byPattern(topology, moved, process);
                found.ifPresent(own ->
                        assertThat(own.total()).isCloseTo(whole.logLikelihood(topology, moved, process), within(1e-5)));
                if (Math.abs(step) <= 1 || Math.abs(step) >= 10) {
                    assertThat(found.isPresent()).as("step %d", step).isEqualTo(Math.abs(step) <= 1);
                }
            }
        }
    }
}
