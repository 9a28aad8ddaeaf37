package org.varve.likelihood.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.likelihood.Eigensystem;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.likelihood.SubstitutionCounts;
import org.varve.host.Threads;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;
import org.varve.testkit.RandomProblems;

/**
 * Histories that are drawn from their right distribution obey two identities. By Fisher's, the mean of their likelihoods'
 * gradients is that of the sequences. And the mean ratio of their likelihoods at two sets of lengths is the sequences' ratio.
 */
class HistoriesTest {
    private static final int DRAWS = 1500;
    private static final double MOST_ERRORS = 4.5;

    /** Random columns, some of them many times, in which each taxon lacks a share of the sites. */
    private static SitePatterns withGaps(Alphabet alphabet, int tips, int sites, double gaps, RandomGenerator random) {
        SitePatterns whole = RandomProblems.patterns(alphabet, tips, sites, random);
        List<byte[]> columns = new ArrayList<>();
        for (int pattern = 0; pattern < whole.count(); pattern++) {
            byte[] column = new byte[tips];
            for (int taxon = 0; taxon < tips; taxon++) {
                boolean lacks = random.nextDouble() < gaps || (gaps > 0 && taxon == 1);
                column[taxon] = lacks ? alphabet.missing() : (byte) whole.code(pattern, taxon);
            }
            Stream.generate(() -> column)
                    .limit(pattern < 2 && tips < 100 ? 60 : 1)
                    .forEach(columns::add);
        }
        byte[][] codes = new byte[tips][columns.size()];
        for (int site = 0; site < columns.size(); site++) {
            for (int taxon = 0; taxon < tips; taxon++) {
                codes[taxon][site] = columns.get(site)[taxon];
            }
        }
        return SitePatterns.of(Alignment.of(RandomProblems.taxa(tips), alphabet, codes));
    }

    /** With no rate matrices, each pattern has its own. With little memory, each component's sites are pruned again. */
    @ParameterizedTest
    @CsvSource({
        "DNA, 2, 10, 0, 1, 1, 0, 0.3, true",
        "DNA, 9, 40, 0.4, 1, 5, 0.2, 0.1, true",
        "DNA, 6, 12, 0.3, 2, 1, 0, 6, true",
        "DNA, 400, 3, 0.2, 1, 2, 0, 0.02, true",
        "PROTEIN, 7, 20, 0.3, 1, 2, 0.1, 0.4, true",
        "DNA, 7, 15, 0.3, 0, 3, 0.1, 0.3, true",
        "DNA, 8, 30, 0.3, 5, 3, 0.1, 0.2, false",
        "PROTEIN, 6, 60, 0.3, 3, 1, 0, 0.3, false"
    })
    void historiesHaveTheirDistribution(
            Alphabet alphabet,
            int tips,
            int sites,
            double gaps,
            int matrices,
            int categories,
            double invariant,
            double length,
            boolean roomy) {
        RandomGenerator random = new SplittableRandom(tips);
        Topology topology = RandomProblems.topology(tips, false, random);
        SitePatterns patterns = withGaps(alphabet, tips, sites, gaps, random);
        SiteProcess process =
                RandomProblems.mixture(alphabet.states(), Math.max(1, matrices), categories, invariant, random);
        if (matrices == 0) {
            process = process.withProfiles(Stream.generate(() -> RandomProblems.system(alphabet.states(), random))
                    .limit(patterns.count())
                    .toList());
        } else if (matrices == 2) {
            process = new SiteProcess(skewed(), new double[] {0.1, 1}, invariant);
        }
        double[] lengths =
                random.doubles(topology.nodes(), 0.1 * length, 2 * length).toArray();
        try (LikelihoodKernel kernel =
                VectorKernel.whole(patterns, process.components().size(), roomy ? RepeatBlock.MOST_KEPT : 0)) {
            double[] gradient = new double[lengths.length];
            double here = kernel.gradient(topology, lengths, process, gradient);
            // Each probe is a direction in the logs of the lengths: all of them, some at random, and single ones.
            double[][] probes = new double[6][lengths.length];
            Arrays.fill(probes[0], 1);
            Arrays.setAll(probes[1], branch -> random.nextGaussian());
            Arrays.setAll(probes[2], branch -> random.nextGaussian());
            IntStream.range(3, 6)
                    .forEach(probe ->
                            probes[probe][probe == 3 ? topology.root() - 1 : random.nextInt(topology.root())] = 1);
            double[][] changes = new double[probes.length][DRAWS];
            SubstitutionCounts drawn = kernel.drawSubstitutions(topology, lengths, process, 0);
            assertThat(drawn.logLikelihood()).isCloseTo(here, within(1e-9));
            double step = 0.7 / Math.sqrt(Arrays.stream(drawn.counts()).sum() + 1.0);
            double[] moved = IntStream.range(0, lengths.length)
                    .mapToDouble(branch -> lengths[branch] * Math.exp(step * probes[1][branch]))
                    .toArray();
            double[] ratios = new double[DRAWS];
            double rise = kernel.logLikelihood(topology, moved, process) - here;
            double[][] slopes = Arrays.stream(probes)
                    .map(probe -> pathMeans(drawn.paths(), lengths, probe))
                    .toArray(double[][]::new);
            double[] factors = pathMeans(
                    drawn.paths(),
                    lengths,
                    IntStream.range(0, lengths.length)
                            .mapToDouble(branch -> moved[branch] / lengths[branch])
                            .toArray());
            for (int draw = 0; draw < DRAWS; draw++) {
                SubstitutionCounts history = kernel.drawSubstitutions(topology, lengths, process, draw);
                double logRatio = 0;
                for (int path = 0; path < factors.length; path++) {
                    for (int probe = 0; probe < probes.length; probe++) {
                        changes[probe][draw] +=
                                (history.counts()[path] - history.hazards()[path]) * slopes[probe][path];
                    }
                    logRatio += history.counts()[path] * Math.log(factors[path])
                            - history.hazards()[path] * (factors[path] - 1);
                }
                ratios[draw] = Math.exp(logRatio - rise);
            }
            for (int probe = 0; probe < probes.length; probe++) {
                double[] direction = probes[probe];
                double expected = IntStream.range(0, topology.root())
                        .mapToDouble(branch -> direction[branch] * lengths[branch] * gradient[branch])
                        .sum();
                assertThat(errors(changes[probe], expected))
                        .as("probe %d", probe)
                        .isLessThan(MOST_ERRORS);
            }
            assertThat(errors(ratios, 1)).isLessThan(MOST_ERRORS);
            // The control: 3% more substitutions would be seen.
            double whole = IntStream.range(0, topology.root())
                    .mapToDouble(branch -> lengths[branch] * gradient[branch])
                    .sum();
            assertThat(errors(
                            changes[0],
                            whole + 0.03 * Arrays.stream(drawn.counts()).sum()))
                    .isGreaterThan(MOST_ERRORS);
        }
    }

    /** F81 with very unequal frequencies, so that the states are left at very unequal rates. */
    private static Eigensystem skewed() {
        double[] pi = {0.8, 0.1, 0.07, 0.03};
        double[] vectors = {1, -pi[1], -pi[2], -pi[3], 1, pi[0], 0, 0, 1, 0, pi[0], 0, 1, 0, 0, pi[0]};
        double[] inverse = new double[16];
        for (int j = 0; j < 4; j++) {
            inverse[j] = pi[j];
            for (int k = 1; k < 4; k++) {
                inverse[4 * k + j] = ((k == j ? 1 : 0) - pi[j]) / pi[0];
            }
        }
        return new Eigensystem(pi, new double[] {0, -3, -3, -3}, vectors, inverse);
    }

    /** For each path, the mean of its branches' values, weighted by their lengths. */
    private static double[] pathMeans(int[][] paths, double[] lengths, double[] values) {
        return Arrays.stream(paths)
                .mapToDouble(path -> Arrays.stream(path)
                                .mapToDouble(branch -> lengths[branch] * values[branch])
                                .sum()
                        / Arrays.stream(path)
                                .mapToDouble(branch -> lengths[branch])
                                .sum())
                .toArray();
    }

    /** How many standard errors lie between a sample's mean and a value. A branch with no substitution in any draw could have had one. */
    private static double errors(double[] sample, double expected) {
        double mean = Arrays.stream(sample).average().orElseThrow();
        double variance = Arrays.stream(sample)
                        .map(value -> (value - mean) * (value - mean))
                        .sum()
                / (sample.length - 1);
        return Math.abs(mean - expected) / Math.sqrt((variance + 1.0 / sample.length) / sample.length);
    }

    @Test
    void oneSeedGivesOneHistoryWhateverCameBeforeAndHoweverManyThreads() {
        RandomGenerator random = new SplittableRandom(1);
        Topology topology = RandomProblems.topology(20, false, random);
        SitePatterns patterns = withGaps(Alphabet.DNA, 20, 5000, 0.3, random);
        SiteProcess process = RandomProblems.process(4, 5, 0.1, random);
        double[] lengths = random.doubles(topology.nodes(), 0.01, 0.2).toArray();
        try (LikelihoodKernel kernel = new VectorBackend().open(patterns, 5)) {
            Supplier<SubstitutionCounts> draw = () -> kernel.drawSubstitutions(topology, lengths, process, 7);
            SubstitutionCounts first = draw.get();
            assertThat(kernel.drawSubstitutions(topology, lengths, process, 8).counts())
                    .isNotEqualTo(first.counts());
            SubstitutionCounts again = Threads.helped(3, draw);
            assertThat(again.paths()).isSameAs(first.paths());
            assertThat(again.counts()).isEqualTo(first.counts());
            assertThat(again.hazards()).isEqualTo(first.hazards());
        }
    }
}
