package org.varve.likelihood.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;
import org.varve.testkit.PlainLikelihood;
import org.varve.testkit.RandomProblems;

/** Expected values are sums of the chosen terms of plain pruning, and their differences. */
class RestrictedMixtureTest {
    @ParameterizedTest
    @CsvSource({"DNA, false", "PROTEIN, false", "PROTEIN, true"})
    void eachComponentCountsOnlyForItsPatterns(Alphabet alphabet, boolean siteProfiles) {
        RandomGenerator random = new SplittableRandom(1);
        Topology topology = RandomProblems.topology(10, false, random);
        SitePatterns patterns = RandomProblems.patterns(alphabet, 10, 80, random);
        SiteProcess process = RandomProblems.mixture(alphabet.states(), 3, 2, 0, random)
                .withProfiles(Stream.generate(() -> RandomProblems.system(alphabet.states(), random))
                        .limit(siteProfiles ? patterns.count() : 0)
                        .toList());
        double[] lengths = random.doubles(topology.nodes(), 0.01, 0.3).toArray();
        // Two components share their patterns, and the last has none.
        double[][] chosen = IntStream.of(2, 2, 3, 0, 5, -1)
                .mapToObj(divisor -> IntStream.range(0, patterns.count())
                        .mapToDouble(
                                pattern -> (divisor == 0 ? pattern % 2 == 1 : divisor > 0 && pattern % divisor == 0)
                                        ? random.nextDouble(1, 9)
                                        : 0)
                        .toArray())
                .toArray(double[][]::new);
        double[] gradient = new double[lengths.length];
        try (LikelihoodKernel kernel =
                new VectorBackend().openRestricted(patterns, chosen).orElseThrow()) {
            double expected = plain(patterns, topology, lengths, process, chosen);
            assertThat(kernel.logLikelihood(topology, lengths, process)).isCloseTo(expected, within(1e-9));
            assertThat(kernel.gradient(topology, lengths, process, gradient)).isCloseTo(expected, within(1e-9));
            double[] again = new double[lengths.length];
            try (LikelihoodKernel cramped = VectorKernel.restricted(patterns, chosen, 0)) {
                cramped.gradient(topology, lengths, process, again);
            }
            assertThat(again).as("with each pass pruned twice").containsExactly(gradient, within(1e-9));
            for (int branch = 0; branch < topology.root(); branch++) {
                double[] moved = lengths.clone();
                moved[branch] += 1e-6;
                double above = plain(patterns, topology, moved, process, chosen);
                moved[branch] -= 2e-6;
                assertThat(gradient[branch])
                        .isCloseTo((above - plain(patterns, topology, moved, process, chosen)) / 2e-6, within(1e-4));
            }
        }
    }

    private static double plain(
            SitePatterns patterns, Topology topology, double[] lengths, SiteProcess process, double[][] chosen) {
        double[][] terms = PlainLikelihood.terms(patterns, topology, lengths, process);
        return IntStream.range(0, patterns.count())
                .mapToDouble(pattern -> patterns.weight(pattern)
                        * Math.log(IntStream.range(0, terms.length)
                                .mapToDouble(c -> chosen[c][pattern] * Math.exp(terms[c][pattern]))
                                .sum()))
                .sum();
    }
}
