package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.varve.statistics.Seeds;

/** Cut and mangled files must be read or cleanly refused. {@code -Dvarve.fuzz=N} tries N of each kind. */
class FuzzTest {
    private static final int TRIES = Integer.getInteger("varve.fuzz", 40);
    private static final List<String> PIECES = List.of(
            "",
            "",
            " ",
            "\n",
            "\t",
            ",",
            ";",
            ":",
            "(",
            ")",
            "[",
            "]",
            "{",
            "}",
            "'",
            "\"",
            "=",
            "-",
            "\\",
            "*",
            "#",
            ">",
            "<",
            ".",
            "..",
            "0",
            "1",
            "-1",
            "1e999",
            "NaN",
            "99999999999",
            "2147483647",
            "\0",
            "é",
            "end;",
            "A");
    private static final String HESSIAN =
            "\n4\n\n((A: 0.1, B: 0.2): 0.1, C: 0.1, D: 0.3);\n\n0.1 0.1 0.2 0.1 0.3\n\n0 0 0 0 0\n\nHessian\n\n-9 0 0 0 0\n0 -9 0 0 0\n0 0 -9 0 0\n0 0 0 -9 0\n0 0 0 0 -9\n";
    private static final String CONTROL =
            "seqfile = a.fasta\ntreefile = c.nwk\nusedata = 1 * exact\nclock = 2\nmodel = 4\nalpha = 0.5\nkappa_gamma = 6 2\nalpha_gamma = 1 1\nncatG = 4\nBDparas = 1 1 0.1\nrgene_gamma = 2 20 1\nsigma2_gamma = 1 10 1\nRootAge = '<1.0'\n";
    private static final String SAMPLE =
            "#NEXUS\nbegin trees; translate 1 A, 2 B, 3 C, 4 'D d';\ntree s0 = [&R] ((1[&rate=1]:1,2:1):1,(3:0.5,4:0.5):1.5);\ntree s1 = [&R] ((1:1,3:1):1,(2:1,4:1):1);\nend;\n";
    private static final String ASSUMPTIONS = """
            #NEXUS
            begin taxa; taxlabels D C B A E; end;
            begin characters; title m; dimensions nchar=4; format datatype=dna equate="1={AG}"; matrix
            A ACGT
            B A1GT
            C ACGA
            D ATGA
            E ATGA;
            end;
            begin sets; link characters=m; charset x (vector) = 0001; codonposset * c = N: x, 1: 2, 2: 3, 3: 1;
            charpartition * p = a: x, b: remainder; wtset * w = 0: x, 1: 1-3; end;
            begin paup; exclude x / only; delete 5; end;
            begin mrbayes; partition q = 2: x, 1-3; set partition=q; mcmc; include all; end;
            """;
    private static final String NEXML =
            "<nexml xmlns:x='x'><otus><otu id='A'/><otu id='B'/><otu id='c' label='C'/><otu id='D'/><set id='s' otu='A B'/></otus>"
                    + "<characters x:type='DnaCells'><format><states><state id='a' symbol='A'/></states><char id='1' codon='1'/><char id='2'/><set id='t' char='1 2'/></format>"
                    + "<matrix><row otu='A'><cell char='1' state='a'/></row><row otu='B'><seq>AC</seq></row><row otu='c'><seq>AT</seq></row><row otu='D'><seq>GT</seq></row></matrix></characters>"
                    + "<trees><tree><node id='r'/><node id='i'><meta property='age' content='1'/></node><node id='j'/><node id='1' otu='A'/><node id='2' otu='B'/><node id='3' otu='c'/><node id='4' otu='D'/>"
                    + Stream.of("ri", "rj", "i1", "i2", "j3", "j4")
                            .map(edge -> "<edge source='" + edge.charAt(0) + "' target='" + edge.charAt(1)
                                    + "' length='1'/>")
                            .collect(Collectors.joining())
                    + "</tree></trees></nexml>";

    @TempDir
    Path folder;

    /** A name, a command in which @ stands for the folder, and the file's text. */
    static Stream<String[]> readers() throws IOException {
        String alignment = "check @a.toml --alignment @f";
        return Stream.of(
                new String[] {"FASTA", alignment, ">A\nACGTAC\n>B\nACGTAA\n>C\nAC\nGTRN\n>D\nAC-TAC\n"},
                new String[] {"PHYLIP", alignment, "4 6\nA  ACG\nB  ACG\nC  ...\nD  ACT\n\nTAC\nTAC\nTAA\nTAC\n"},
                new String[] {"patterns", alignment, "4 2 P\nA  AC\nB  AC\nC  AT\nD  AT\n30 4\n"},
                new String[] {
                    "NEXUS",
                    alignment + " --set partitions=charsets",
                    "#NEXUS\nbegin data; dimensions ntax=4 nchar=4; format datatype=dna interleave; matrix\nA AC\nB A{AC}\nC AC\nD AT\n\nA GT\nB GT\nC GT\nD GA;\nend;\nbegin sets; charset x=1-.\\2; charset y=2 4; taxset t=A B; end;"
                },
                new String[] {
                    "genes",
                    alignment + " --set partitions=charsets",
                    "4 6 G\nG 2\n121122\n>A\nACG 3\nTAC 6\n>B\nACGTAATAG\nC  ...TAA\nD  ACTTAC\nNotes.\n"
                },
                new String[] {
                    "mixed",
                    alignment + " --set partitions=charsets",
                    "#NEXUS\nbegin data; dimensions ntax=4 nchar=5; format datatype=mixed(standard:1-3, dna:4-5) symbols=\"0~3\"; matrix\nA 0{12}0AC\nB 102AT\nC 2(0,1)-A{CT}\nD 01?GT;\nend;\nbegin assumptions; options deftype=unord; typeset * t = ord: 1 2; charset x=1-3; charset y=4 5; end;"
                },
                new String[] {
                    "transposed",
                    alignment + " --set model.substitution=Mkv",
                    "#NEXUS\nbegin taxa; taxlabels A B C D; end; begin characters; dimensions nchar=2; format transpose; matrix\nx 01{01}2\ny 0011; end;"
                },
                new String[] {
                    "TNT",
                    alignment + " --set model.substitution=Mkv",
                    "nstates 8; xread 'a title' 3 4\nA 0[12]0\nB 102\nC 2?-\nD 011\n;\nccode +[/1 0.1 -] 2; taxcode + A; proc/;"
                },
                new String[] {
                    "TNT blocks",
                    alignment,
                    "xread 4 4\n&[num]\nA 0[12]\nB 10\nC 2?\nD 01\n&[dna]\nA AC\nD A[CT]\n;\nxgroup =0 (x) 0.1;"
                },
                new String[] {"assumptions", alignment + " --set partitions=codon", ASSUMPTIONS},
                new String[] {"NeXML", "check @a.toml --alignment @f --tree @f", NEXML},
                new String[] {
                    "RAxML",
                    "check @a.toml --set partition_file=@f",
                    "DNA, a = 1-9\\3, 2-9\\3\nGTR{1/2/1/1/2/1}+FC+G4m, b = 10-16\n"
                },
                new String[] {
                    "scheme",
                    "check @a.toml --set partition_file=@f",
                    "#nexus\nbegin sets; charset a = a.fasta: DNA, 1-9; charset b = 10-.; charpartition m = HKY{2}+G4: a{1.5}, JC: b; end;"
                },
                new String[] {
                    "unrooted",
                    "check @a.toml --tree @f --set outgroup=O --set exclude=O",
                    "((A:1,(B:1)Genus:1)95/100[&label=\"B(3,8)\"]:1,(O:2,D:1):1,C:1)'@15';"
                },
                new String[] {"Newick", "check @a.toml --tree @f", "4 1\n((A:1,B:1)'>3<8':1,(C,D)'L(2,0.1,1)')[x];"},
                new String[] {
                    "table",
                    "check @a.toml --calibrations @f",
                    "clade,taxa,node,min,max,density,weight\nroot,,,10,20,,\nx,A B,stem,,,\"gamma(2,1,offset=3)\",1\nx,A B,stem,,,\"SN(8,1,2)\",2\n"
                },
                new String[] {
                    "densities",
                    "check @a.toml --calibrations @f",
                    "clade\tnode\tweight\tdensity\n"
                            + Stream.of(
                                            "beta(2,3)",
                                            "ST(9,1,2,5)",
                                            "S2N(0.5,9,1,2,8,1,1)",
                                            "G(20,2)",
                                            "cladeage(9..10,0.1,0..0.5,0.02)")
                                    .map(density -> "root\tcrown\t1\t" + density + "\n")
                                    .collect(Collectors.joining())
                },
                new String[] {
                    "TOML",
                    "check @f.toml",
                    "base = 'a.toml'\nconstraints = 'clade(p) and not clade(A C, floating=D)'\n[model]\nsubstitution = 'HKY{2}+I+G4'\ntree_prior = 'conditional(birth=1, death=1, sampling=0.1)'\n[priors]\nalpha = 'lognormal(0, 1)'\n[clades]\np = ['A', 'B*']\n[cladeage]\nsampling = [0.1, 0.2]\n[run]\ness = 100\n"
                },
                new String[] {"control", "check @f.ctl", CONTROL},
                new String[] {"Hessian", "check @h.ctl", HESSIAN},
                new String[] {"sample", "trees summarize @f --burnin 0", SAMPLE},
                new String[] {
                    "RevBayes",
                    "trees filter @f --where clade(A,B)",
                    "Iteration\tPosterior\ttree\n0\t-1\t((A:1,B:1)[&index=4]:1,C:2);\n1\t-2\t((A:1,C:1):1,B:2);\n"
                },
                new String[] {
                    "trace",
                    "trace @f",
                    "# x\nGen\ta\tb\n"
                            + IntStream.range(0, 12)
                                    .mapToObj(i -> i + "\t" + i % 5 + "\t1.5\n")
                                    .collect(Collectors.joining())
                },
                new String[] {"ages", "checkpoints --checkpoints @c.csv @f", "clade,age\nroot,15\nab,4.5\n"},
                new String[] {"BEAST", "import @f --out @imported", SetupTest.BEAST},
                new String[] {"BEAST plates", "import @f --out @imported", ImportPeersTest.file("beast2-relaxed.xml")},
                new String[] {"BEAST tree", "import @f --out @imported", ImportPeersTest.file("beast2-fixed.xml")},
                new String[] {"BEAST 1", "import @f --out @imported", ImportPeersTest.file("beast1.xml")},
                new String[] {"MrBayes", "import @f --out @imported", SetupTest.MRBAYES});
    }

    private static String mangled(String text, RandomGenerator random) {
        if (random.nextInt(4) == 0) {
            return text.substring(0, random.nextInt(text.length()));
        }
        StringBuilder changed = new StringBuilder(text);
        for (int change = random.nextInt(3); change >= 0; change--) {
            int at = random.nextInt(changed.length());
            int from = random.nextInt(text.length());
            changed.replace(
                    at,
                    at + random.nextInt(4),
                    random.nextInt(5) == 0
                            ? text.substring(from, Math.min(text.length(), from + 20))
                            : PIECES.get(random.nextInt(PIECES.size())));
        }
        return changed.toString();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("readers")
    void onlyCleanErrorsRemain(String name, String command, String text) {
        Varve.smallAnalysis(folder);
        Varve.write(folder, "c.nwk", "((A,B)'>.2<.5',(C,D));");
        Varve.write(folder, "h.ctl", CONTROL.replace("usedata = 1", "usedata = 2 f"));
        String file = Stream.of("f.toml", "f.ctl")
                .filter(command::contains)
                .findFirst()
                .orElse("f");
        RandomGenerator random = Seeds.stream(1, name);
        Map<String, String> faults = new TreeMap<>();
        int refused = 0;
        for (int attempt = 0; attempt <= TRIES; attempt++) {
            String tried = attempt == 0 ? text : mangled(text, random);
            Varve.write(folder, file, tried);
            Varve.Outcome outcome = Varve.run(Arrays.stream(
                            command.replace("@imported", "@imported" + attempt).split(" "))
                    .map(word -> word.replace("@", folder + "/"))
                    .toList());
            if (outcome.status() != 0
                    && (attempt == 0 || outcome.status() != 2 || outcome.err().contains("Exception"))) {
                faults.putIfAbsent(outcome.err().replaceAll("\\d+", "N"), tried);
            }
            refused += outcome.status() == 2 ? 1 : 0;
        }
        assertThat(faults).isEmpty();
        assertThat(refused).isPositive();
    }
}
