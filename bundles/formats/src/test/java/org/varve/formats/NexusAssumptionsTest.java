package org.varve.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.Source;
import org.varve.api.format.PartitionFormat;
import org.varve.phylo.Alignment;
import org.varve.phylo.Assumptions;
import org.varve.phylo.Subset;

/** Expected sets are worked out from each command's definition, with sites counted from 0. */
class NexusAssumptionsTest {
    private static final String MATRIX =
            "begin data; dimensions ntax=3 nchar=6; format datatype=dna; matrix\na ACGTAC\nb ACGTAA\nc ACGTAT\n; end;\n";
    private static final String SETS = "begin sets; charset x = 1-2; charset Y = 3-.; taxset far = b c; end;\n";

    private final List<String> notices = new ArrayList<>();

    private List<Alignment> read(String text) {
        return new NexusAlignmentFormat().read(new Source("f", "#NEXUS\n" + text), 9, notices::add);
    }

    private Assumptions assumed(String block) {
        return read(MATRIX + SETS + "begin " + block + " end;").get(0).assumptions();
    }

    private static String text(List<Subset> parts) {
        return parts.stream()
                .map(part -> part.name() + part.file() + part.sites() + part.model())
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "mrbayes; exclude x 6;|{0, 1, 5}|[]",
                "mrbayes; excl all; inc y; del far; restore 3;|{0, 1}|[b]",
                "mrbayes; exclude 1; mcmc ngen=10; exclude 2; delete a;|{0}|[]",
                "paup; exclude 1; exclude 2-3/only; undelete A / only;|{1, 2}|[b, c]",
                "paup; exclude uninf 4; weights 0: x, 2: 3;|{0, 1, 3}|[]",
                "assumptions; exset * bad = 1 - 6 \\ 3;|{0, 3}|[]",
                "assumptions; exset*one = 1; exset * two (vector) = 010 001;|{1, 5}|[]",
                "assumptions; exset idle = 1; exset * untitled (characters = m) = ; wtset w = 0: all;|{}|[]",
                "paup; exset idle = 1; assume exset = IDLE;|{0}|[]",
                "assumptions; wtset * w (vector) = 1 0 1 1 1 0;|{1, 5}|[]",
                "codons; codonposset * p = 1: 1 4, 2: 2 5, 3: 3 6; end; begin paup; exclude pos3;|{2, 5}|[]"
            })
    void exclusionsAreCarriedOutInOrder(String block, String sites, String taxa) {
        Assumptions assumed = assumed(block);
        assertThat(assumed.excludedSites()).hasToString(sites);
        assertThat(assumed.excludedTaxa()).hasToString(taxa);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "sets; charpartition * p = mtDNA: x 3, 'the rest': remainder;|mtDNA{0, 1, 2} the rest{3, 4, 5}",
                "sets; charpartition p = one: 1, two: 2-6;|''",
                "sets; charset z = 1-3; charpartition p = one: 1, two: 2-6;|one{0} two{1, 2, 3, 4, 5}",
                "sets; charpartition p = HKY{2}+F{0.1,0.2,0.3,0.4}: x, GTR+G: y;|x{0, 1}HKY{2}+F{0.1,0.2,0.3,0.4} Y{2, 3, 4, 5}GTR+G",
                "mrbayes; partition a = 1: x y; partition b = 2: x 3, 4-.; set autoclose=yes partition=B;|part1{0, 1, 2} part2{3, 4, 5}",
                "mrbayes; partition a = 1: x y; partition b = 2: x, y; set part = 2;|x_Y{0, 1, 2, 3, 4, 5}"
            })
    void thePartitionInForceIsKept(String block, String parts) {
        assertThat(text(assumed(block).partition())).isEqualTo(parts);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "mrbayes; lset nst=6; sump;|not applied: lset.",
                "mrbayes; calibrate a = fixed(3);|'calibrate' is not applied",
                "mrbayes; mcmc; delete a;|follows that program's first analysis",
                "paup; exclude constant;|not applied to constant",
                "assumptions; wtset * w = 2: all;|weights other than 0 and 1",
                "novel; frobnicate x;|novel block are not applied: frobnicate",
                "sets; charset x = 3;|defined again"
            })
    void whatIsNotUsedIsReported(String block, String notice) {
        assumed(block);
        assertThat(notices).singleElement().asString().contains("f, line 8", notice);
    }

    @Test
    void remarksPassInSilenceButStrayCommandsDoNot() {
        read(
                MATRIX
                        + "# it's a remark\nbegin notes; text taxon=1 text='a;\nb'; end;\nbegin assumptions; typeset * t = unord: 1-6; end;");
        assertThat(notices).isEmpty();
        read(MATRIX + "exclude 1;\n");
        assertThat(notices).singleElement().asString().contains("line 7", "'exclude' stands outside");
    }

    @Test
    void setsFollowTheirOwnMatrixAndTheTaxaBlocksNumbers() {
        String characters =
                "begin characters; title %s; dimensions nchar=2; format datatype=%s; %s matrix\nb %s\na %<s\n; end;\n";
        List<Alignment> matrices = read(
                "begin taxa; dimensions ntax=3; taxlabels a b c; end;\nbegin sets; taxset first = 1; end;\n"
                        + characters.formatted("'gene one'", "dna equate=\"1={AG} 2=T\"", "", "12")
                        + characters.formatted("shape", "continuous", "", "0.5 1")
                        + characters.formatted("two", "dna", "eliminate 2;", "AC")
                        + "begin sets; link characters = gene_one; charset x = 1; exset * e (characters = shape) = 1; end;");
        assertThat(matrices.get(0).codes()[0]).containsExactly(5, 8);
        assertThat(matrices).extracting(matrix -> matrix.charsets().toString()).containsExactly("{x={0}}", "{}");
        assertThat(matrices)
                .extracting(matrix -> matrix.assumptions().excludedSites().toString())
                .containsExactly("{}", "{1}");
        assertThat(matrices.get(1).taxsets()).containsEntry("first", List.of("a"));
        assertThat(notices)
                .anyMatch(notice -> notice.contains("this matrix is not used") && notice.contains("continuous"));
    }

    private List<Subset> partitionFile(String text) {
        Source source = new Source("p", text.replace("~", "\r\n"));
        List<PartitionFormat> formats = List.of(new NexusPartitionFormat(), new RaxmlPartitionFormat());
        assertThat(formats).filteredOn(format -> format.recognises(source)).hasSize(1);
        return formats.get(formats.get(0).recognises(source) ? 0 : 1).read(source, file -> 6, notices::add);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "DNA, a = 1-6\\3, 2-6\\3~~DNAF,b=3-6/3~|a{0, 1, 3, 4} b{2, 5}",
                "ASC_DNAF, a = 1~ASC_WAG, b = 2|a{0}GTR+G4+ASC b{1}WAG+G4+ASC",
                "LG\ta = 1~JC; b = 2~c = 3|a{0}LG+G4 b{1}JC c{2}",
                "WAGF, gene one = 1 - 2~lg, b = 3|gene one{0, 1}WAG+F+G4 b{2}LG+G4",
                "Q.pfamF, a = 1~GTR+IC+X, b = 2~AUTO, c = 3~own.Dat+g4, d = 4|a{0}Q.PFAM+F+G4 b{1}GTR+I+FO c{2}auto d{3}own.Dat+G4",
                "GTR{1/2/1/1/2/1}+FC+IU{0.1}+G4m{0.5}+BU{2}, a = 1|a{0}GTR{1/2/1/1/2/1}+F+I{0.1}+G4{0.5}",
                "#nexus~begin sets; charset a = 1-2  5; charset b = 3; charpartition m = K2P+G4: b{1.5}, JC: a; end;|b{2}K2P+G4 a{0, 1, 4}JC",
                "begin sets; charset a = x.phy: DNA, 1-2, 4; charset b = y.phy:*; end;|ax.phy{0, 1, 3} by.phy{0, 1, 2, 3, 4, 5}"
            })
    void partitionFilesGiveSitesAndModels(String text, String parts) {
        assertThat(text(partitionFile(text))).isEqualTo(parts);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "DNA, a = 1~DNA, b = 2-7|line 2: The range 2-7",
                "DNA, a = 1~DNA b 2|line 2: 'DNA b 2' is not a partition",
                "BIN, a = 1|the type BIN",
                "#nexus~begin sets; charpartition p = a: 1; charpartition q = a: 2; end;|none is in force"
            })
    void aFaultyPartitionFileIsRefused(String text, String message) {
        assertThatThrownBy(() -> partitionFile(text)).hasMessageContaining(message);
    }
}
