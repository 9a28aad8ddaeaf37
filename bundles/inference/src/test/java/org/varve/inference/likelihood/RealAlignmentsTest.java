package org.varve.inference.likelihood;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.PartialsKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.model.Model;
import org.varve.api.model.Partition;
import org.varve.api.model.SequenceData;
import org.varve.likelihood.vector.VectorBackend;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;
import org.varve.testkit.BackendContract;
import org.varve.testkit.LocalJob;
import org.varve.testkit.PlainLikelihood;
import org.varve.testkit.Prerequisites;
import org.varve.testkit.RandomProblems;

/**
 * The Java kernels on real alignments, with their gaps, ambiguities and missing genes. Expected values are those of plain pruning and its
 * central differences. The lengths span five powers of ten, and the rates three, so that large trees are rescaled in many places.
 */
class RealAlignmentsTest {
    private static final double[] RATES = {0.003, 0.08, 0.5, 1.4, 3.017};
    private static final double STEP = 1e-4;

    private final RandomGenerator random = new SplittableRandom(1);

    @TempDir
    Path folder;

    @Test
    void theBeetlesAgree() {
        theyAllAgree("beetles/alignment.nex", 1);
    }

    /** A file that is no analysis is an alignment or a folder of them, and gets a random tree. */
    @ParameterizedTest
    @EnabledIfSystemProperty(named = "varve.long", matches = ".*")
    @CsvSource({
        "apes/mcmctree.ctl, 3",
        "bears/fossils-only/analysis.toml, 3",
        "cichlids/genes, 1",
        "ds1/alignment.fasta, 3",
        "fishes/mcmctree.ctl, 3",
        "hiv2/mcmctree.ExactlnL.ctl, 3",
        "hymenoptera/hymfossil.nex, 2",
        "luca/exact.ctl, 2",
        "primates/alignment.nex, 3",
        "primates-330/multiplicative.ctl, 3",
        "tetrapods/analysis.toml, 3"
    })
    void theyAllAgree(String file, int rounds) {
        Path path = Prerequisites.shared("data/" + file);
        Model model = LocalJob.discovering(folder)
                .with(
                        "bare.toml",
                        "alignment = '" + path + (Files.isDirectory(path) ? "/*" : "") + "'\npriors.clock_rate = 0.1\n")
                .analysis(file.matches(".*[.](ctl|toml)") ? path.toString() : "bare.toml", SequenceData.Use.EXACT)
                .model();
        assertThat(model.partitions().stream()
                        .map(Partition::patterns)
                        .filter(patterns -> patterns.alphabet() != Alphabet.STANDARD))
                .isNotEmpty()
                .allSatisfy(patterns -> IntStream.range(0, rounds)
                        .forEach(round -> check(
                                patterns,
                                model.trees().fixed()
                                        ? model.topology()
                                        : RandomProblems.topology(model.tips(), false, random),
                                round)));
    }

    /** The second round has a mixture of matrices or, for protein, site profiles. */
    private void check(SitePatterns patterns, Topology topology, int round) {
        int states = patterns.alphabet().states();
        SiteProcess process = round != 1
                ? new SiteProcess(RandomProblems.system(states, random), RATES, 0.1)
                : states == 4
                        ? RandomProblems.mixture(states, 3, 2, 0, random)
                        : new SiteProcess(RandomProblems.system(states, random), new double[] {0.05, 1.95}, 0)
                                .withProfiles(Stream.generate(() -> RandomProblems.system(states, random))
                                        .limit(patterns.count())
                                        .toList());
        double[] lengths = random.doubles(topology.nodes(), -5, 0.3)
                .map(power -> Math.pow(10, power))
                .toArray();
        double[] direction = random.doubles(lengths.length, -1, 1).toArray();
        DoubleUnaryOperator plain = step -> PlainLikelihood.of(
                patterns,
                topology,
                IntStream.range(0, lengths.length)
                        .mapToDouble(branch -> lengths[branch] * (1 + step * direction[branch]))
                        .toArray(),
                process);
        double expected = plain.applyAsDouble(0);
        double rounding = 1e-10 * Math.abs(expected);
        double[] gradient = new double[lengths.length];
        int components = process.components().size();
        try (LikelihoodKernel kernel = new VectorBackend().open(patterns, components);
                PartialsKernel partials = new VectorBackend().openPartials(patterns, components, topology.nodes())) {
            assertThat(kernel.logLikelihood(topology, lengths, process)).isCloseTo(expected, within(rounding));
            assertThat(kernel.gradient(topology, lengths, process, gradient)).isCloseTo(expected, within(rounding));
            assertThat(kernel.drawSubstitutions(topology, lengths, process, 1).logLikelihood())
                    .isCloseTo(expected, within(rounding));
            assertThat(BackendContract.stepByStep(partials, topology, lengths, process))
                    .isCloseTo(expected, within(rounding));
        }
        assertThat(IntStream.range(0, topology.root())
                        .mapToDouble(branch -> gradient[branch] * lengths[branch] * direction[branch])
                        .sum())
                .isCloseTo((plain.applyAsDouble(STEP) - plain.applyAsDouble(-STEP)) / (2 * STEP), within(1e-3));
    }
}
