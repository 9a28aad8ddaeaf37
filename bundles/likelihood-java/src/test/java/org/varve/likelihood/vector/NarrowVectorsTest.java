package org.varve.likelihood.vector;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.likelihood.arithmetic.VectorMath;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;
import org.varve.testkit.RandomProblems;

/** Each vector width has code of its own, and a process has one width. The others must give the digits that this one's tests have checked. */
class NarrowVectorsTest {
    @ParameterizedTest
    @ValueSource(ints = {16, 32})
    void noDigitDependsOnTheWidth(int bytes) throws IOException {
        Process narrow = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:MaxVectorSize=" + bytes,
                        "--add-modules=jdk.incubator.vector",
                        "-cp",
                        System.getProperty("java.class.path"),
                        NarrowVectorsTest.class.getName())
                .redirectErrorStream(true)
                .start();
        assertThat(new String(narrow.getInputStream().readAllBytes(), StandardCharsets.UTF_8).lines())
                .contains("width " + Math.min(bytes / Double.BYTES, VectorMath.WIDTH))
                .containsSequence(results());
    }

    public static void main(String[] arguments) {
        System.out.println("width " + VectorMath.WIDTH);
        results().forEach(System.out::println);
    }

    /** Likelihoods and gradients, on trees that must be rescaled, with an odd number of rates. */
    private static List<String> results() {
        RandomGenerator random = new SplittableRandom(1);
        List<String> results = new ArrayList<>();
        for (Alphabet alphabet : List.of(Alphabet.DNA, Alphabet.PROTEIN)) {
            int tips = alphabet == Alphabet.DNA ? 500 : 130;
            Topology topology = RandomProblems.topology(tips, false, random);
            SitePatterns patterns = RandomProblems.patterns(alphabet, tips, alphabet == Alphabet.DNA ? 5 : 2, random);
            SiteProcess plain = RandomProblems.process(alphabet.states(), 3, 0.1, random);
            double[] lengths = random.doubles(topology.nodes(), 0.001, 0.05).toArray();
            double[] gradient = new double[lengths.length];
            for (int profiles : new int[] {0, patterns.count()}) {
                SiteProcess process =
                        plain.withProfiles(Stream.generate(() -> RandomProblems.system(alphabet.states(), random))
                                .limit(profiles)
                                .toList());
                try (LikelihoodKernel kernel = new VectorBackend().open(patterns, 3)) {
                    results.add(kernel.logLikelihood(topology, lengths, process) + " "
                            + kernel.gradient(topology, lengths, process, gradient) + " " + Arrays.hashCode(gradient));
                }
            }
        }
        return results;
    }
}
