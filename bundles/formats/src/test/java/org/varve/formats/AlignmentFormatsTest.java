package org.varve.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.varve.api.InputException;
import org.varve.api.Source;
import org.varve.api.format.AlignmentFormat;
import org.varve.host.Limits;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.Subset;
import org.varve.runs.Providers;
import org.varve.testkit.LocalJob;

class AlignmentFormatsTest {
    private static final LocalJob JOB = LocalJob.discovering(Path.of(""));
    private static final String NEXUS =
            "#NEXUS\nbegin data;\ndimensions ntax=2 nchar=12;\nformat datatype=dna %s;\nmatrix\n%s\n;\nend;\n";

    private static List<Alignment> read(String text) {
        Source source = new Source("file", text);
        return Providers.format(JOB, AlignmentFormat.class, source, "an alignment")
                .read(source, 9, JOB::notice);
    }

    static Stream<String> spellings() {
        return Stream.of(
                ">Homo sapiens\nACGTAC\nGTRN-A\n>Pan\nACGTACGTACGT\n",
                "\uFEFF;note\r\n\r\n>Homo_sapiens \r\nacguac gurn?a\r\n\r\n> Pan\r\nACGTACGTACGT",
                "2 12\nHomo_sapiens ACGTACGTRN-A\nPan ACGTACGTACGT\n",
                " 2  12\n\nHomo sapiens  ACGTAC GTRN-A\nPan\t........AC GT\n\n// notes\nmore",
                "2 12\nHomo_sapiens\nACGTAC\nGTRN-A\nPan\nACGTAC\nGTACGT\n",
                "2 12\nHomo_sapiens ACGTAC\nPan          ACGTAC\n\nGTRN-A\nGTACGT\n",
                "2 12 I\nHomo_sapiens ACGTAC\nPan          ACGTAC\n\nHomo_sapiens GTRN-A\nPan          GTACGT\n",
                "2 12\n>\nHomo sapiens\nACGTAC 6\nGTRN-A 12\n>Pan\n1 ACGTAC\n7 GTACGT\n\nMade up, for this test.\n",
                "2 12 I\nHomo_sapiens\nPan\n1\nACGTAC\n......\n7\nGTRN-A\n..ACGT\n",
                "2 12\nHomo_sapiens\nACGTACGTRN-A\nPan\nACGTAC\nGTACGTTAG\n2 12 G\nG 2 6 6\n[by halves]\n",
                "2 12\nHomo_sapiens\nACGTACGTRN-AGG\nPan\nACGTACGTACGTCC\n",
                NEXUS.formatted("", "Homo_sapiens ACGTACGTRN-A\nPan A.......ACGT"),
                "2 12 GC\nHomo_sapiens  ACG TAC GTR N-A\nPan  ACG TAC GTA CGT\n",
                NEXUS.formatted("", "'Homo sapiens' ACGTAC\nGT{AG}N-A\nPan ACGT[x]ACGTACGT"),
                NEXUS.formatted(
                                "interleave=yes matchchar=. missing=0 gap=~",
                                "Homo_sapiens ACGTAC [6]\nPan ......\n\nPan ..ACGT\nHomo_sapiens GT(A,G)0~A")
                        .replace('\n', '\r'));
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void everySpellingGivesTheSameAlignment(String text) {
        Alignment alignment = read(text).get(0);
        assertThat(alignment.taxa().indexOf("Homo_sapiens")).isZero();
        assertThat(alignment.taxa().name(1)).isEqualTo("Pan");
        assertThat(alignment.codes())
                .isDeepEqualTo(
                        new byte[][] {{1, 2, 4, 8, 1, 2, 4, 8, 5, 15, 15, 1}, {1, 2, 4, 8, 1, 2, 4, 8, 1, 2, 4, 8}});
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void aFileCutAnywhereIsRefusedCleanlyOrIsStillAnAlignment(String text) {
        int refused = 0;
        for (int length = 0; length < text.length(); length++) {
            try {
                Alignment alignment = read(text.substring(0, length)).get(0);
                // Only FASTA, cut within its first sequence, cannot tell.
                assertThat(alignment.taxa().size() == 1 || alignment.columns() == 12)
                        .isTrue();
            } catch (InputException e) {
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(text.length() / 3);
    }

    @Test
    void readsEveryIupacCode() {
        // A = 1, C = 2, G = 4, T = 8.
        assertThat(read(">a\nMRWSYKVHDBN\n").get(0).codes()[0]).containsExactly(3, 5, 9, 6, 10, 12, 7, 11, 13, 14, 15);
        Alignment protein = read(">a\nARNDCQEGHILKMFPSTWYVBZJX*\n").get(0);
        assertThat(protein.alphabet()).isEqualTo(Alphabet.PROTEIN);
        assertThat(protein.codes()[0])
                .containsExactly(
                        IntStream.range(0, 25).map(code -> Math.min(code, 23)).toArray());
    }

    @Test
    void readsStrictNamesLociAndSitePatterns() {
        assertThat(read("2 4\nHomo sapieACGT\nPan trogloACGA\n").get(0).taxa().names())
                .containsExactly("Homo sapie", "Pan troglo");
        List<Alignment> loci = read("2 2 P\na  AC\nb  AT\n 30\n 4\n\n1 3\nb  ACG\n");
        assertThat(loci.get(0).weights()).containsExactly(30, 4);
        assertThat(loci.get(1).taxa().names()).containsExactly("b");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "G~G 2 2 4|[{0, 1}, {2, 3, 4, 5}]",
                "G~G 2 1~1|[{0, 1, 2}, {3, 4, 5}]",
                "G~G2~121~1 22|[{0, 2, 3}, {1, 4, 5}]",
                "G~G 2~21|[{3, 4, 5}, {0, 1, 2}]",
                "GC|[{0, 3}, {1, 4}, {2, 5}]"
            })
    void pamlsGenesAreGivenByLengthsOrMarksOfSitesOrCodons(String option, String genes) {
        Alignment alignment = read("2 6 " + option.replace('~', '\n') + "\n1.a  ACGTAC\n2.b  ACGTAC\n")
                .get(0);
        assertThat(alignment.assumptions().partition().stream()
                        .map(Subset::sites)
                        .toList())
                .hasToString(genes);
    }

    @Test
    void aNumberInANameIsNoCounter() {
        assertThat(read("2 4\nEmys 1  ACGT 4\nChelus 2  ACGT 4\n").get(0).taxa().names())
                .containsExactly("Emys 1", "Chelus 2");
    }

    /** The case readers/taxon-limit. */
    @Test
    void theLimitOnTaxaIsExact() {
        String most = IntStream.range(0, Limits.TAXA)
                .mapToObj(taxon -> ">t" + taxon + "\nA\n")
                .collect(Collectors.joining());
        assertThat(read(most).get(0).taxa().size()).isEqualTo(100_000);
        assertThatThrownBy(() -> read(most + ">more\nA\n")).hasMessageContaining("limit of 100000 taxa");
    }

    @Test
    void readsCharsetsAndTaxsetsFromAnyBlock() {
        Alignment alignment = read(NEXUS.formatted("", "a ACGTACGTACGT\nb-1 ACGTACGTACGT")
                        + "begin mrbayes; charset x = 1 - .\\ 3 2; lset nst=6; charset 'y z'=x 12; taxset t = b-1; end;")
                .get(0);
        assertThat(alignment.charsets().toString()).isEqualTo("{x={0, 1, 3, 6, 9}, y z={0, 1, 3, 6, 9, 11}}");
        assertThat(alignment.taxsets()).containsEntry("t", List.of("b-1"));
    }

    static Stream<String[]> faults() {
        String matrix = NEXUS.formatted("", "a ACGTACGTACGT\nb ACGTACGTACGT");
        return Stream.of(
                new String[] {">a\nACGTACGT\n>b\nACGT\nACJT\n", "line 5: 'J' is not a DNA code: taxon b, site 7"},
                new String[] {">a\nACG\n>b\nACGT\n>c\nACGT\n", "line 1: The sequence of 'a' has 3 sites"},
                new String[] {">a b\nACGT\n>a_b\nACGT\n", "line 3: The taxon 'a_b' already has a sequence, on line 1"},
                new String[] {"3 4\na  ACGT\nb  ACGT\n", "ends after 2 of the header's 3 taxa"},
                new String[] {"1 4\na  ACGT\nb  ACGT\n", "line 3: The file goes on"},
                new String[] {"2 4\na  ACGT\nb  ACG\n", "line 3: The sequence of 'b' has 3 sites"},
                new String[] {"2 4 G\nG 2 2 3\n", "line 2: The option G gives 5 sites"},
                new String[] {"2 4\na\nACGT\nb\nACGGT\n", "line 4: The sequence of 'b'"},
                new String[] {
                    NEXUS.formatted("", "a ACGTACGTACGT\nb ..GTACGTAC.."), "'format matchchar=.' or 'missing=.'"
                },
                new String[] {"1 2\na  0.51 -1.25\n", "continuous measurements"},
                new String[] {"2 4 M 0 -1.5\n", "continuous morphological"},
                new String[] {"2 4\na  ACGT\nb  ACGT\n\nACGT\nACGT\n", "line 5: The file goes on"},
                new String[] {"1 4\na  MKLF\nb c  MKLF\n", "line 3: The file goes on"},
                new String[] {"2 4\na  0101\nb  0?11\n", "binary or morphological"},
                new String[] {"2 4\na  ACGT\nb  AC0T\n", "line 3: '0' is not a DNA code"},
                new String[] {"2 99999999999\n", "not a whole number"},
                new String[] {NEXUS.formatted("", "a ACGTAC\nb ACGTAC\n\na GTACGT\nb GTACGT"), "interleave"},
                new String[] {NEXUS.formatted("", "a ACGTACGTACGT"), "has 1 taxa, but ntax is 2"},
                new String[] {NEXUS.formatted("transpose", ""), "transpose"},
                new String[] {matrix + "begin sets; charset x = 1-13; end;", "line 10: The range 1-13"},
                new String[] {matrix + "begin paup; exclude third; end;", "'third', which is no range"},
                new String[] {matrix + "[open", "line 10: A comment starts here"},
                new String[] {"ACGT", "not an alignment"});
    }

    @ParameterizedTest
    @MethodSource("faults")
    void namesTheLineAndTheCause(String text, String message) {
        assertThatThrownBy(() -> read(text)).isInstanceOf(InputException.class).hasMessageContaining(message);
    }
}
