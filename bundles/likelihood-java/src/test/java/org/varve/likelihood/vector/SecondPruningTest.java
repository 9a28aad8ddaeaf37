package org.varve.likelihood.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;
import org.varve.testkit.RandomProblems;

/** A block that is too large to keep is pruned again for fewer patterns, which can need rescaling at other nodes. */
class SecondPruningTest {
    /** The expected value is the central difference of the likelihood, along a scaling of all lengths. */
    @ParameterizedTest
    @CsvSource({"DNA, 300", "DNA, 900", "PROTEIN, 250"})
    void theGradientHoldsWhereSlowAndFastSitesMix(Alphabet alphabet, int tips) {
        RandomGenerator random = new SplittableRandom(tips);
        byte[] plain = new byte[alphabet.states()];
        IntStream.range(0, alphabet.codes())
                .filter(code -> Integer.bitCount(alphabet.stateSet(code)) == 1)
                .forEach(code -> plain[Integer.numberOfTrailingZeros(alphabet.stateSet(code))] = (byte) code);
        byte[][] codes = new byte[tips][60];
        for (byte[] row : codes) {
            for (int site = 0; site < row.length; site++) {
                row[site] = plain[random.nextDouble() < Math.pow(site / 60.0, 2) ? random.nextInt(plain.length) : 0];
            }
        }
        SitePatterns patterns = SitePatterns.of(Alignment.of(RandomProblems.taxa(tips), alphabet, codes));
        Topology topology = RandomProblems.topology(tips, false, random);
        SiteProcess process =
                new SiteProcess(RandomProblems.system(plain.length, random), new double[] {0.02, 0.2, 0.9, 2.88}, 0);
        double[] lengths = random.doubles(topology.nodes(), 0.01, 0.2).toArray();
        try (LikelihoodKernel kernel = VectorKernel.whole(patterns, 4, 0)) {
            double[] gradient = new double[lengths.length];
            kernel.gradient(topology, lengths, process, gradient);
            DoubleUnaryOperator scaled = factor -> kernel.logLikelihood(
                    topology,
                    Arrays.stream(lengths).map(length -> factor * length).toArray(),
                    process);
            assertThat(IntStream.range(0, topology.root())
                            .mapToDouble(branch -> gradient[branch] * lengths[branch])
                            .sum())
                    .isCloseTo((scaled.applyAsDouble(1 + 1e-5) - scaled.applyAsDouble(1 - 1e-5)) / 2e-5, within(0.01));
        }
    }
}
