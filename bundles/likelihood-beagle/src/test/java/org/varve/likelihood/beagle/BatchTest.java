package org.varve.likelihood.beagle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.PartialsKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;
import org.varve.testkit.BackendContract;
import org.varve.testkit.PlainLikelihood;
import org.varve.testkit.Prerequisites;
import org.varve.testkit.RandomProblems;

/** Partitions that share an instance, on the CPU or on resource {@code -Dvarve.beagle=N}. Expected values come from {@link PlainLikelihood}. */
class BatchTest {
    private static final int RESOURCE = Integer.getInteger("varve.beagle", 0);

    private final LikelihoodBackend batched = new BeagleBackend(RESOURCE, true);
    private final RandomGenerator random = new SplittableRandom(1);

    /** The fourth partition has other rates, and the fifth is protein, so they have instances of their own. The sixth is a mixture, and the last
     * has more rates than an instance takes. */
    private final int[] components = {4, 4, 4, 3, 4, 4, 17};

    @BeforeEach
    void requireTheLibrary() {
        Prerequisites.require(batched.obstacle(Alphabet.DNA, 4).isEmpty(), "BEAGLE");
    }

    private List<SitePatterns> partitions(int tips, int sites) {
        return IntStream.range(0, components.length)
                .mapToObj(i -> i == 4
                        ? RandomProblems.patterns(Alphabet.PROTEIN, tips, 3, random)
                        : RandomProblems.patterns(Alphabet.DNA, tips, 1 + sites / (1 + i * i), random))
                .toList();
    }

    private SiteProcess process(int partition) {
        return partition == 5
                ? RandomProblems.mixture(4, 2, 2, 0, random)
                : RandomProblems.process(partition == 4 ? 20 : 4, components[partition], 0.1 * partition, random);
    }

    /** The partitions of a round: all, and then some. */
    private int[] reached(int round) {
        return IntStream.range(0, components.length)
                .filter(partition -> partition % (round + 1) == round / 2)
                .toArray();
    }

    /** On short branches, 200 tips underflow and are pruned again. With 300 they are always rescaled. */
    @ParameterizedTest
    @CsvSource({"2, 40, 0.1", "14, 4000, 0.1", "200, 30, 0.0001", "300, 30, 0.1"})
    void wholeTreesAgreeWithPlainPruning(int tips, int sites, double length) {
        List<SitePatterns> partitions = partitions(tips, sites);
        List<LikelihoodKernel> kernels = IntStream.range(0, components.length)
                .mapToObj(i -> batched.open(partitions.get(i), components[i]))
                .toList();
        for (int round = 0; round < 3; round++) {
            Topology topology = RandomProblems.topology(tips, false, random);
            List<Runnable> checks = new ArrayList<>();
            for (int i : reached(round)) {
                double[] lengths = random.doubles(topology.nodes(), 0.1 * length, 2 * length)
                        .toArray();
                SiteProcess process = process(i);
                checks.add(check(
                        kernels.get(i).request(topology, lengths, process),
                        PlainLikelihood.of(partitions.get(i), topology, lengths, process)));
            }
            checks.forEach(Runnable::run);
            checkGradient(kernels.get(round), partitions.get(round), topology, process(round));
        }
        kernels.forEach(LikelihoodKernel::close);
    }

    /** The contract holds the gradient of a kernel by itself to plain pruning. */
    private void checkGradient(LikelihoodKernel kernel, SitePatterns patterns, Topology topology, SiteProcess process) {
        double[] lengths = random.doubles(topology.nodes(), 0.01, 0.3).toArray();
        double[] found = new double[lengths.length];
        double[] expected = new double[lengths.length];
        kernel.gradient(topology, lengths, process, found);
        try (LikelihoodKernel alone = new BeagleBackend().open(patterns, 4)) {
            alone.gradient(topology, lengths, process, expected);
        }
        assertThat(found).containsExactly(expected, within(1e-6));
    }

    @ParameterizedTest
    @CsvSource({"2, 40", "9, 4000", "60, 100"})
    void keptPartialsAgreeWithPlainPruning(int tips, int sites) {
        List<SitePatterns> partitions = partitions(tips, sites);
        List<PartialsKernel> kernels = IntStream.range(0, components.length)
                .mapToObj(i -> batched.openPartials(partitions.get(i), components[i], 2 * tips))
                .toList();
        for (int round = 0; round < 4; round++) {
            List<Runnable> checks = new ArrayList<>();
            for (int i : reached(round)) {
                Topology topology = RandomProblems.topology(tips, false, random);
                double[] lengths = random.doubles(topology.nodes(), 0.01, 0.3).toArray();
                SiteProcess process = process(i);
                PartialsKernel kernel = kernels.get(i);
                int root = topology.root();
                BackendContract.pruneBelowRoot(kernel, topology, lengths, process);
                checks.add(check(
                        kernel.request(topology.left(root), topology.right(root), PartialsKernel.NONE, process),
                        PlainLikelihood.of(partitions.get(i), topology, lengths, process)));
            }
            checks.forEach(Runnable::run);
        }
        kernels.forEach(PartialsKernel::close);
    }

    private static Runnable check(DoubleSupplier found, double expected) {
        return () -> assertThat(found.getAsDouble()).isCloseTo(expected, withinPercentage(1e-7));
    }

    @Test
    void likePartitionsShareOneInstanceUntilTheLastIsClosed() {
        int before = NativeInstances.count();
        List<SitePatterns> partitions = partitions(5, 20).subList(0, 3);
        List<LikelihoodKernel> kernels =
                partitions.stream().map(patterns -> batched.open(patterns, 4)).toList();
        Topology topology = RandomProblems.topology(5, false, random);
        double[] lengths = random.doubles(topology.nodes(), 0.01, 0.3).toArray();
        List<DoubleSupplier> answers = kernels.stream()
                .map(kernel -> kernel.request(topology, lengths, process(0)))
                .toList();
        assertThat(NativeInstances.count()).as("while the requests wait").isEqualTo(before);
        assertThat(answers).allMatch(answer -> answer.getAsDouble() < 0);
        for (LikelihoodKernel kernel : kernels) {
            assertThat(NativeInstances.count()).isEqualTo(before + 1);
            kernel.close();
        }
        assertThat(NativeInstances.count()).isEqualTo(before);
    }
}
