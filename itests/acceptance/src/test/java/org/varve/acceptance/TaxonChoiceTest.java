package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.varve.acceptance.ReaderCasesTest.each;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From a tree program's files to a dated tree: the outgroup, excluded taxa, partitions, and genes given twice. */
class TaxonChoiceTest {
    private static final String UNROOTED = "(A:0.1,B:0.2,(C:0.1,(D:0.3,(O1:0.5,O2:0.4)100:0.6)95.5/100:0.1)80:0.1);";

    @TempDir
    Path folder;

    private Path analysis;

    /** The same random sequence for each taxon and gene, whichever others are asked for. */
    private static String fasta(String taxa, int gene, UnaryOperator<String> edit) {
        return Arrays.stream(taxa.split(" "))
                .map(taxon -> ">" + taxon + "\n"
                        + edit.apply(new SplittableRandom(31L * taxon.hashCode() + gene)
                                .ints(60, 0, 4)
                                .mapToObj(state -> "ACGT".substring(state, state + 1))
                                .collect(Collectors.joining()))
                        + "\n")
                .collect(Collectors.joining());
    }

    @BeforeEach
    void writeFiles() {
        analysis = Varve.smallAnalysis(folder);
        Varve.write(folder, "a.fasta", fasta("A B C D O1 O2", 1, UnaryOperator.identity()));
        Varve.write(folder, "t.nwk", UNROOTED);
    }

    private List<Object> with(String settings) {
        return Arrays.stream(settings.split(";"))
                .<Object>flatMap(setting -> List.of("--set", setting).stream())
                .toList();
    }

    private Varve.Outcome check(String settings) {
        return Varve.json("check", analysis, with(settings));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "outgroup=O1 O2|((D,(C,(A,B))),(O1,O2));",
                "clades.far=O*;outgroup=far;exclude=far|(D,(C,(A,B)));",
                "outgroup=O1;exclude=C, O2|((D,(A,B)),O1);"
            })
    void theTreeIsRootedAndThenPruned(String settings, String topology) {
        assertThat(check(settings).at("topology")).isEqualTo(topology);
    }

    @Test
    void aRunWithExcludedTaxaIsThatOfFilesWithoutThem() throws IOException {
        String chain = Varve.referenceChain(analysis, "--set", "outgroup=O*", "--set", "exclude=O*", "--ess", 20);
        Varve.write(folder, "a.fasta", fasta("A B C D", 1, UnaryOperator.identity()));
        Varve.write(folder, "t.nwk", "(D,(C,(A,B)));");
        assertThat(chain).isEqualTo(Varve.referenceChain(analysis, "--ess", 20));
    }

    @Test
    void aFossilNeverSlidesToAnotherNode() {
        Varve.write(
                folder,
                "c.csv",
                "clade,taxa,mrca,node,min,max\nroot,,,,10,20\nabc,A B C,,,3,9\nabcd,,A D,,4,9\nstem,A B C,,stem,1,9\n");
        Varve.Outcome withoutC = check("outgroup=O*;exclude=C");
        assertThat(each(withoutC, "calibrations", "clade")).containsExactly("root", "abcd", "stem");
        assertThat(withoutC.err()).contains("line 3: the calibration 'abc' is not used");
        assertThat(each(check("outgroup=O*;exclude=A"), "calibrations", "ancestor_of"))
                .hasToString("[[D, O1], [C, B], [D, C], [D, C]]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "outgroup=O1 D|O2 would have to join it",
                "outgroup=O3|'O3', which is not in",
                "outgroup=*|all of the tree's taxa",
                "exclude=A|looks unrooted",
                "exclude=*|Fewer than two"
            })
    void whatCannotRootTheTreeIsRefused(String settings, String message) {
        assertThat(Varve.refusal("check", analysis, with(settings))).contains(message);
    }

    @Test
    void aLabelIsNotCarriedToAnotherCladeByRooting() {
        Varve.write(folder, "t.nwk", UNROOTED.replace("80", "'>1<5'"));
        assertThat(Varve.refusal("check", analysis, with("outgroup=O*")))
                .contains("'>1<5' is on a node that is another clade");
    }

    @Test
    void theOutgroupFixesTheRootOfAnInferredTree() {
        Varve.write(
                folder,
                "a.toml",
                "alignment = 'a.fasta'\ncalibrations = 'c.csv'\noutgroup = ['C', 'O1']\nrun.seed = 1\n");
        Varve.json("date", analysis, "--prior-only", "--ess", 50, "--out", folder.resolve("run"));
        Varve.Outcome filter = Varve.json(
                "trees",
                "filter",
                folder.resolve("run/chain-1.trees"),
                "--where",
                "not (clade(C O1) and clade(A B D O2))");
        assertThat(filter.number("matching")).isZero();
    }

    @Test
    void sitesThatAPartitionFileOmitsAreLeftOutAndOverlapsAreRefused() {
        Path file = Varve.write(folder, "p.txt", "DNA, first = 1-30\\3, 2-30\\3\nDNA, second = 31-60\n");
        String settings = "outgroup=O*;partition_file=" + file;
        Varve.Outcome outcome = check(settings);
        assertThat(each(outcome, "partitions", "sites")).containsExactly(20, 30);
        assertThat(outcome.err()).contains("10 of the 60 sites");
        Varve.write(folder, "p.txt", "DNA, first = 1-31\nDNA, second = 31-60\n");
        assertThat(Varve.refusal("check", analysis, with(settings))).contains("p.txt", "'first' and 'second' overlap");
    }

    @Test
    void aPartitionFilesModelsCountUnlessTheAnalysisNamesOne() throws IOException {
        Varve.write(
                folder,
                "p.nex",
                "#nexus\nbegin sets; charset a = 1-20; charset b = 21-40; charset c = 41-60;\ncharpartition m = K2P: a, HKY+F+I+G4: b, UNKNOWN+R3: c; end;");
        Varve.write(
                folder,
                "a.toml",
                "alignment = 'a.fasta'\ntree = 't.nwk'\ncalibrations = 'c.csv'\noutgroup = 'O*'\npartition_file = 'p.nex'\n");
        assertThat(Varve.refusal("check", analysis)).contains("p.nex, line 3", "The partition c", "'UNKNOWN'");
        Varve.Outcome outcome = check("partitions.c.substitution=GTR+G4");
        assertThat(each(outcome, "partitions", "substitution")).containsExactly("K2P", "HKY+F+I+G4", "GTR+G4");

        assertThat(each(check("substitution=JC"), "partitions", "substitution")).containsOnly("JC");
        // Partitions with different numbers of rate categories, on sequences that differ little so that the run is
        // short.
        String common = "ACGGTCATTGACCTAGGCATTACGGATCCATGACTTGACAGTCCATAGGCTTACAG";
        Varve.write(
                folder, "a.fasta", fasta("A B C D O1 O2", 1, own -> own.substring(0, 2) + common + own.substring(58)));
        Varve.write(folder, "p.nex", "K2P, a = 1-30\nJC+G4, b = 31-60\n");
        Varve.json("date", analysis, with("clock=strict;run.seed=1"), "--ess", 20, "--out", folder.resolve("run"));
        assertThat(Files.readString(folder.resolve("run/chain-1.log")))
                .contains("kappa(a)", "alpha(b)")
                .doesNotContain("alpha(a)");
    }

    @Test
    void aGeneIsKnownWithOtherGapsOrTaxaOrInsideAConcatenation() {
        List<Object> both = List.of("check", "--alignment", folder.resolve("a.fasta"), folder.resolve("b.fasta"));
        for (String again : List.of(
                fasta("O2 D B", 1, sequence -> sequence.substring(0, 4) + "--" + sequence.substring(4)),
                fasta("A B C D O1 O2", 1, sequence -> "TTGACA" + sequence + "GG"))) {
            Varve.write(folder, "b.fasta", again);
            assertThat(Varve.refusal(both)).contains("the same gene is given twice");
        }
        Varve.write(
                folder,
                "b.fasta",
                fasta("A", 1, UnaryOperator.identity()) + fasta("B C D", 2, UnaryOperator.identity()));
        assertThat(Varve.json(both).number("sites")).isEqualTo(120);
    }

    @Test
    void aGzippedAlignmentGivesTheSameRunAndResumes() throws IOException {
        Path packed = folder.resolve("a.fasta.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
            Files.copy(folder.resolve("a.fasta"), out);
        }
        Varve.json(
                "date",
                analysis,
                with("outgroup=O*"),
                "--alignment",
                packed,
                "--ess",
                20,
                "--out",
                folder.resolve("run"));
        assertThat(folder.resolve("run/chain-1.log"))
                .hasContent(Varve.referenceChain(analysis, "--set", "outgroup=O*", "--ess", 20));
        assertThat(Varve.json("resume", folder.resolve("run"), "--ess", 100).number("lowest_ess"))
                .isGreaterThan(100);
        Files.write(packed, Arrays.copyOf(Files.readAllBytes(packed), 40));
        assertThat(Varve.refusal("check", "--alignment", packed)).contains("cannot be unpacked");
    }
}
