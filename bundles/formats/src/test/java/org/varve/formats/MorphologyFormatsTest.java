package org.varve.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.varve.api.InputException;
import org.varve.api.Source;
import org.varve.api.format.AlignmentFormat;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.DiscreteCharacter;
import org.varve.runs.Providers;
import org.varve.testkit.LocalJob;

class MorphologyFormatsTest {
    private static final LocalJob JOB = LocalJob.discovering(Path.of(""));
    private static final String ROWS = "Ursus_a 0{12}0?1\nb 1021-\nc 0210(01)\n";
    private static final String TNT_ROWS = "Ursus_a 0[12]0?1\nb 1021-\nc 0210[01]\n";
    private static final String TAXA = "#NEXUS\nBEGIN TAXA; DIMENSIONS NTAX=3; TAXLABELS 'Ursus a' b c; ENDBLOCK;\n";
    private static final String TYPES = "begin mrbayes; ctype ordered: 3; exclude 4; end;";

    private final List<String> notices = new ArrayList<>();

    private static String data(String format, String rows) {
        return "#NEXUS\nbegin data; dimensions ntax=3 nchar=5;\nformat " + format + ";\nmatrix\n" + rows + ";\nend;\n";
    }

    private List<Alignment> read(String text) {
        Source source = new Source("file", text);
        return Providers.format(JOB, AlignmentFormat.class, source, "an alignment")
                .read(source, 9, notices::add);
    }

    /** For each character: its states, o if it is ordered, x if it is excluded, and each taxon's states as bits. */
    private static List<String> described(Alignment matrix) {
        return IntStream.range(0, matrix.columns())
                .mapToObj(site -> {
                    DiscreteCharacter character = matrix.characters().get(site);
                    return character.states() + (character.ordered() ? "o" : "")
                            + (matrix.assumptions().excludedSites().get(site) ? "x" : "") + ":"
                            + Stream.of("Ursus a", "b", "c")
                                    .map(taxon -> ""
                                            + character.stateSet(
                                                    matrix.codes()[matrix.taxa().indexOf(taxon)][site]))
                                    .collect(Collectors.joining());
                })
                .toList();
    }

    static Stream<String> spellings() {
        return Stream.of(
                data("datatype=standard gap=- missing=?", ROWS) + TYPES,
                data("gap=-", ROWS) + "begin paup; ctype unord: all, ord: 3; exclude 4; end;",
                data("datatype=standard", ROWS)
                        + "begin mrbayes; charset o = 2-3; cty ord: o; ctype unordered: 2; exclude 4; mcmc; ctype ordered: all; end;",
                // As Mesquite writes it.
                TAXA + """
                BEGIN CHARACTERS; TITLE 'A matrix'; DIMENSIONS NCHAR=5;
                FORMAT DATATYPE = STANDARD RESPECTCASE GAP = - MISSING = ? SYMBOLS = "  0 1 2 3 A B";
                CHARSTATELABELS 1 'tail; tip' /  absent present, 2 crest /'low [1' high_5" ;
                MATRIX
                'Ursus a' 0{1 2}0?1
                b 1021-
                c 0210(0 1)
                ; END;
                BEGIN ASSUMPTIONS; TYPESET * UNTITLED (CHARACTERS = 'A matrix') = unord: 1 -  2 4- 5, ord: 3; EXSET * UNTITLED = 4; END;
                """,
                // As MorphoBank writes it.
                TAXA + """
                BEGIN CHARACTERS; DIMENSIONS NCHAR=5; FORMAT DATATYPE=STANDARD GAP=- MISSING=? SYMBOLS="210";
                CHARLABELS [1] 'a' [2] 'b''s
                length'; STATELABELS 1 'absent' 'present', 2 'x';
                MATRIX
                'Ursus a' 0{1,2}0{0,-}1
                'b' 1021-
                'c' 0210(0,1)
                ; ENDBLOCK;
                BEGIN NOTES; TEXT TAXON=1 CHARACTER=2 TEXT='See fig. 1; left'; ENDBLOCK;
                BEGIN ASSUMPTIONS; OPTIONS DEFTYPE=ord PolyTcount=MINSTEPS; TYPESET * t = unord: 2; WTSET * w = 0: 4; ENDBLOCK;
                """,
                data(
                                "datatype=standard symbols=\"a~c\" missing=N gap=* matchchar=. equate=\"X={bc}\"",
                                "Ursus_a aXaNb\nb bAcb*\nc .cba{a~b}\n")
                        + "begin assumptions; typeset t (vector) = unord unord ord unord unord; exset * e = 4; end; begin paup; assume typeset=t; end;",
                data(
                                "datatype=standard symbols=\"1 2 3\" interleave",
                                "Ursus_a 1{23}\nb 21\nc 13\n\nUrsus_a 1?2\nb 32-\nc 21(12)\n")
                        + TYPES,
                TAXA
                        + "begin characters; dimensions nchar=5; format datatype=standard transpose; matrix\none 010\n'2 b' {12} 0 2\nc 021\nd ?10\ne 1-(01)\n; end;"
                        + TYPES,
                TAXA
                        + "begin characters; dimensions nchar=5; format transpose nolabels; matrix\n010\n{12}02\n021\n?10\n1-(01); end;"
                        + TYPES,
                "xread 5 3\n" + TNT_ROWS + ";\nccode + 2 * ] 3;\nproc /;\nthis is never read",
                "mxram 200; nstates num 8 ;\r\nXREAD\r\n'A title; with\r\ntwo lines' 5 3\r\nUrsus_a_@Ursidae\r\n0 [1 2] 0\r\n? 1\r\nb 1021-\r\nc 0210[01];\r\n"
                        + "cnames\r\n{0 tail absent present;\r\n{1 it's_crest low high;\r\n;\r\ncc -[/1 0.1 +[/1 2 -[/0 3 -[/1 4. ;\r\np/;",
                "xread\n5 3\n&[num]\nUrsus_a 0[12]0\nb 102\nc 021\n&[numeric]\nc 0[01]\nb 1-\nUrsus_a ?1\n;\nccode + . - .1 3.; cc ] 3");
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void everySpellingGivesTheSameCharacters(String text) {
        assertThat(described(read(text).get(0))).containsExactly("2:121", "3:614", "3o:142", "2x:321", "2:233");
        assertThat(notices).allMatch(notice -> notice.contains("first analysis"));
    }

    @ParameterizedTest
    @MethodSource("mixtures")
    void aMixedMatrixIsAnAlignmentOfEachKindWithItsOwnShareOfTheSets(String text) {
        List<Alignment> parts = read(text);
        assertThat(parts).extracting(Alignment::alphabet).containsExactly(Alphabet.DNA, Alphabet.STANDARD);
        assertThat(parts.get(0).codes()[0]).containsExactly(1, 5, 8);
        assertThat(parts.get(0).codes()[2]).containsOnly(15);
        assertThat(parts.get(0).assumptions().excludedSites().toString()).isEqualTo("{2}");
        assertThat(described(parts.get(1))).containsExactly("2:121", "3o:642");
        assertThat(parts)
                .extracting(part -> part.charsets().toString())
                .containsExactly("{gene={0, 1}}", "{bones={1}}");
    }

    static Stream<String> mixtures() {
        return Stream.of(
                data(
                                "datatype = Mixed (DNA:1-2, Standard: 3-4,dna:5) gap=-",
                                "Ursus_a A{AG}0(1,2)T\nb CC12C\nc ?-01?\n")
                        + "begin mrbayes; charset gene = 1 2; charset bones = 4; ctype ordered: bones; exclude 5; end;",
                "xread 5 3\n&[dna]\nUrsus_a A[AG]\nb CC\n&[num]\nUrsus_a 0[12]\nb 12\nc 01\n&[dna nogaps]\nb C\nUrsus_a T\n;\n"
                        + "ccode + 3 * ] 4; xgroup =0 (gene) 0.1 =1 (bones) 3;");
    }

    @Test
    void dnaMayBeTransposedToo() {
        assertThat(read(TAXA
                                + "begin characters; dimensions nchar=2; format datatype=dna transpose; matrix\n1 ACG\n2 T{AG}-; end;")
                        .get(0)
                        .codes())
                .isDeepEqualTo(new byte[][] {{1, 8}, {2, 5}, {4, 15}});
    }

    @Test
    void whatHasNoModelIsReported() {
        read(data("datatype=standard", ROWS.replace("1021", "1041"))
                + "begin assumptions; typeset * t = irrev: 1-2; end;");
        read(data("datatype=standard", ROWS) + "begin assumptions; typeset t = ord: 1-2; end;");
        read("xread 6 3\n&[cont]\nb 1.5-1.7\n&[num]\n" + TNT_ROWS + "; ccode /2 1 * ( 2; force = (a b); taxcode - b;");
        assertThat(String.join("\n", notices))
                .contains(
                        "a state that no taxon shows: 3",
                        "'irrev', so these characters are unordered: 1",
                        "has no star",
                        "1 continuous",
                        "weights other",
                        "step matrices",
                        "not applied: force");
    }

    static Stream<String[]> faults() {
        return Stream.of(
                new String[] {
                    data("datatype=standard", ROWS.replace("1021", "1O21")),
                    "line 6: 'O' is no state of this matrix: taxon b, character 2"
                },
                new String[] {
                    data("datatype=standard", ROWS.replace("{12}", "[12]")), "line 5: The sequence of 'Ursus_a'"
                },
                new String[] {data("datatype=standard", ROWS.replace("{12}", "{}")), "line 5: A set of states is empty"
                },
                new String[] {data("datatype=standard symbols=\"0~9A~Z\"", ROWS.replace("1021", "1Z21")), "limit is 32"
                },
                new String[] {data("respectcase symbols=\"012aA\"", ROWS), "by their case"},
                new String[] {
                    data("datatype=mixed(standard:1-4,continuous:5)", "A 0101 0.25\nB 0110 1.5\nC 1100 2.75\n"),
                    "holds 'continuous:5'"
                },
                new String[] {data("datatype=mixed(standard:1-4)", ROWS), "no type to character 5"},
                new String[] {data("datatype=mixed(standard:1-4,dna:4-5)", ROWS), "two types"},
                new String[] {data("datatype=mixed(standard:1-4,dna:5)", ROWS), "line 5: '1' is not a DNA code"},
                new String[] {data("datatype=continuous", ROWS), "'continuous', and Varve reads only"},
                new String[] {data("datatype=standard", ROWS) + "begin mrbayes; ctype ordered: 6; end;", "within 1 to 5"
                },
                new String[] {
                    TAXA + "begin characters; dimensions nchar=2; format transpose; matrix\n1 0101\n2 01; end;",
                    "one state for each of the 3"
                },
                new String[] {"xread 3 5\n" + TNT_ROWS + ";", "line 2: The row of 'Ursus_a' does not have the 3"},
                new String[] {"xread 5 3\nb 0101\nA_c 01011\nd 01011;", "line 2: The row of 'b'"},
                new String[] {"xread 5 4\n" + TNT_ROWS + ";", "has 3 taxa, but xread says 4"},
                new String[] {"xread 5 3\n" + TNT_ROWS, "does not end with ';'"},
                new String[] {
                    "xread 5 3\n" + TNT_ROWS + ";\nccode + 5;", "line 6: The range 5 does not run upward within 0 to 4"
                },
                new String[] {"xread 2 2\n&\na 01\nb 0\n;", "line 4: The row of 'b' has 1"},
                new String[] {"nstates cont; xread 1 2\na 0.5\nb 1.5;", "continuous"});
    }

    @ParameterizedTest
    @MethodSource("faults")
    void namesTheLineAndTheCause(String text, String message) {
        assertThatThrownBy(() -> read(text)).isInstanceOf(InputException.class).hasMessageContaining(message);
    }
}
