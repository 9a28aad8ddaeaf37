package org.varve.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.DiscreteCharacter;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;
import org.varve.testkit.PlainLikelihood;
import org.varve.testkit.RandomProblems;

class SequenceEvolverTest {
    private static final int SITES = 100_000;

    /** Pearson's chi-square over the 64 patterns of three taxa, whose probabilities come from pruning. */
    private static double chiSquare(byte[][] sequences, Topology tree, double[] lengths, SiteProcess process) {
        int[] counts = new int[64];
        IntStream.range(0, SITES)
                .forEach(site -> counts[sequences[0][site] + 4 * sequences[1][site] + 16 * sequences[2][site]]++);
        return IntStream.range(0, 64)
                .mapToDouble(pattern -> {
                    byte[][] codes = new byte[3][];
                    Arrays.setAll(codes, tip -> new byte[] {(byte) (1 << (pattern >> (2 * tip) & 3))});
                    SitePatterns one = SitePatterns.of(Alignment.of(tree.taxa(), Alphabet.DNA, codes));
                    double expected = SITES * Math.exp(PlainLikelihood.of(one, tree, lengths, process));
                    return Math.pow(counts[pattern] - expected, 2) / expected;
                })
                .sum();
    }

    /** One expected change in a unit of length, to any other state or to a neighbour. */
    @Test
    void aCharacterHasLewissRates() {
        SiteProcess rates = RandomProblems.process(4, 1, 0, new SplittableRandom(1));
        assertThat(CharacterEvolver.process(new DiscreteCharacter(3, false, List.of()), rates)
                        .rateMatrix())
                .containsExactly(new double[] {-1, 0.5, 0.5, 0.5, -1, 0.5, 0.5, 0.5, -1}, within(1e-12));
        assertThat(CharacterEvolver.process(new DiscreteCharacter(3, true, List.of()), rates)
                        .rateMatrix())
                .containsExactly(new double[] {-0.75, 0.75, 0, 0.75, -1.5, 0.75, 0, 0.75, -0.75}, within(1e-12));
    }

    @Test
    void underMkvEachCharacterVariesAmongTheScoredTaxaAndShowsItsLastState() {
        RandomGenerator random = new SplittableRandom(1);
        BitSet scored = BitSet.valueOf(new long[] {3});
        Truth.Segment segment = new Truth.Segment(
                "all",
                200,
                Alphabet.STANDARD,
                RandomProblems.process(4, 4, 0, random),
                new double[] {0.1, 0.1, 0.1, 0.1, 0},
                scored,
                new Truth.Characters(List.of(new DiscreteCharacter(4, false, List.of())), scored));
        byte[][] rows = CharacterEvolver.evolve(RandomProblems.topology(3, true, random), segment, random);
        assertThat(IntStream.range(0, 200)).allMatch(site -> (rows[0][site] == 3) != (rows[1][site] == 3));
    }

    @ParameterizedTest
    @CsvSource({"false, 0.4", "true, 0.4", "false, 3000"})
    void patternsHaveTheirLikelihoodsAsFrequencies(boolean profile, double longest) {
        RandomGenerator random = new SplittableRandom(1);
        Topology tree = RandomProblems.topology(3, true, random);
        double[] lengths = {0.3, longest, 0.6, 0.2, 0};
        SiteProcess process = RandomProblems.mixture(4, 3, 2, 0.2, random)
                .withProfiles(Collections.nCopies(profile ? 1 : 0, RandomProblems.system(4, random)));
        byte[][] sequences = SequenceEvolver.evolve(
                tree,
                new Truth.Segment(
                        "all",
                        SITES,
                        Alphabet.DNA,
                        process,
                        lengths,
                        tree.clade(tree.root()),
                        new Truth.Characters(List.of(), new BitSet())),
                random);
        // With 63 degrees of freedom, 120 is passed once in 50,000 times.
        assertThat(chiSquare(sequences, tree, lengths, process)).isLessThan(120);
        lengths[2] *= 1.2;
        assertThat(chiSquare(sequences, tree, lengths, process)).isGreaterThan(120);
    }
}
