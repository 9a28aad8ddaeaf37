package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.testkit.Prerequisites;

/** Commands on other programs' samples. Expected values are those of each case's EXPECT.txt, or are counted by hand. */
class TreeSamplesTest {
    @TempDir
    Path folder;

    private static Path of(String file) {
        return Prerequisites.shared("cases/" + file);
    }

    private Varve.Outcome summarize(String method, Object... files) {
        return Varve.json(
                "trees",
                "summarize",
                List.of(files),
                "--burnin",
                0,
                "--method",
                method,
                "--out",
                folder.resolve(method));
    }

    @Test
    void runsArePooledByName() {
        Varve.Outcome pooled = Varve.json(
                "trees",
                "filter",
                of("translate-order/run1.trees"),
                of("translate-order/run2.trees"),
                "--where",
                "clade(Alpha Beta) and clade(Alpha Beta Gamma)");
        assertThat(pooled.json()).containsEntry("trees", 6).containsEntry("matching", 6);
        assertThat(pooled.number("files", 0, "burnin")).isEqualTo(0.25);
        assertThat(Varve.refusal(
                        "trees",
                        "filter",
                        of("translate-order/run1.trees"),
                        Varve.write(folder, "o.nwk", "(((Alpha,Beta),Gamma),Delt);"),
                        "--where",
                        "clade(Alpha Beta)"))
                .contains("o.nwk, line 1", "'Delt'", "Did you mean 'Delta'");
    }

    @Test
    void aCutLogGivesItsCompleteTrees() {
        Varve.Outcome filtered = Varve.json(
                "trees", "filter", of("truncated-tree-log/run.trees"), "--burnin", 0, "--where", "clade(Alpha Beta)");
        assertThat(filtered.number("probability")).isEqualTo(0.75);
        assertThat(filtered.err()).contains("line 12", "comment", "END");
        assertThat(summarize("mcc", of("truncated-tree-log/run.trees")).number("nodes", 0, "mean"))
                .isEqualTo(11.5);
    }

    /** Wherever a file is cut, each tree before the cut counts, and no other. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "#NEXUS\nbegin trees;\ntranslate 1 A, 2 B, 3 C, 4 D;\ntree a = [&U] (1:1,2:1,(3:1,4:1.5):2);\n|tree b = [&U] (1:1,3:1e-2,(2[&x={1,2}]:1,4:12):2);\n|tree c = [&U] (1:1,2:1,(3:1,4:1):2);\n",
                "(A:1,B:1,(C:1,D:1.5):2);\n|(A:1,C:1e-2,('B':1,D:12):2);\n|(A:1,B:1,(C:1,D:1):2);\n",
                "Iteration\tPosterior\tpsi\n0\t-1.5e+3\t(A[&index=1]:1,B:1,(C:1,D:1.5):2)[&index=6]:0;\n|10\t-12\t(A:1,C:1e-2,(B:1,D:12):2):0;\n|20\t-11\t(A:1,B:1,(C:1,D:1):2):0;\n"
            })
    void everyCutOfEveryFormatWorks(String marked) throws IOException {
        String text = marked.replace("|", "");
        for (int cut = marked.indexOf('|'); cut <= text.length(); cut++) {
            String kept = text.substring(0, cut);
            Path file = folder.resolve(cut % 2 == 0 ? "cut.trees" : "cut.trees.gz");
            try (OutputStream out =
                    cut % 2 == 0 ? Files.newOutputStream(file) : new GZIPOutputStream(Files.newOutputStream(file))) {
                out.write((cut % 3 == 0 ? kept.replace("\n", "\r\n") : kept).getBytes(StandardCharsets.UTF_8));
            }
            int whole = (int) Pattern.compile("[)0];").matcher(kept).results().count();
            assertThat(Varve.json("trees", "filter", file, "--burnin", 0, "--where", "clade(A B)")
                            .json())
                    .as(kept)
                    .containsEntry("trees", whole)
                    .containsEntry("matching", whole == 3 ? 2 : 1)
                    .containsEntry("rooted", false);
        }
    }

    @Test
    void aRaggedTraceGivesItsCompleteRows() {
        Varve.Outcome trace = Varve.json("trace", of("ragged-trace-log/run.log"), "--burnin", 0);
        assertThat(trace.err()).contains("state 300 is missing", "line 8", "cut short");
        assertThat(trace.number("files", 0, "used")).isEqualTo(5);
        assertThat((List<?>) trace.at("traces")).hasSize(3);
        assertThat(trace.at("traces", 1, "name")).isEqualTo("age(Emys sp)");
        assertThat(trace.number("traces", 1, "mean")).isEqualTo(12);
        assertThat(trace.at("traces", 2, "note")).isEqualTo("constant");
    }

    /** An AR(1) series with the correlation 0.99 has an ESS of n/199, which needs lags far beyond the direct sums. */
    @Test
    void theEssOfASlowChainIsRight() {
        RandomGenerator random = new SplittableRandom(1);
        double[] x = DoubleStream.iterate(0, last -> 0.99 * last + random.nextGaussian())
                .limit(200_000)
                .toArray();
        Path log = Varve.write(
                folder,
                "run.p",
                IntStream.range(0, x.length)
                        .mapToObj(i -> i + "\t" + x[i] + "\n")
                        .collect(Collectors.joining("", "[ID: 1]\nGen\tx\n", "")));
        assertThat(Varve.json("trace", log).number("traces", 0, "ess"))
                .isCloseTo(150_000 / 199.0, withinPercentage(30));
    }

    @Test
    void theThreeSummariesDifferWhereTheyShould() {
        // Each half has its commonest shape in three trees of seven, but never in the same tree as the other half.
        List<String> left = List.of("(A,B),C", "(A,B),C", "(A,B),C", "(A,C),B", "(A,C),B", "(B,C),A", "(B,C),A");
        List<String> right = List.of("(D,F),E", "(D,F),E", "(E,F),D", "(D,E),F", "(E,F),D", "(D,E),F", "(D,E),F");
        Path file = Varve.write(
                folder,
                "s.nwk",
                IntStream.range(0, 7)
                        .mapToObj(i -> "((" + left.get(i) + "),(" + right.get(i) + "));\n")
                        .collect(Collectors.joining()));
        Function<String, List<String>> clades =
                method -> ((List<?>) summarize(method, file).at("nodes"))
                        .stream()
                                .map(node -> Arrays.stream(((Map<?, ?>) node)
                                                .get("taxa")
                                                .toString()
                                                .split(","))
                                        .sorted()
                                        .collect(Collectors.joining()))
                                .toList();
        assertThat(clades.apply("majority")).containsExactlyInAnyOrder("ABCDEF", "ABC", "DEF");
        assertThat(clades.apply("mcc")).containsExactlyInAnyOrder("ABCDEF", "ABC", "DEF", "AB", "DF");
        assertThat(clades.apply("ccd")).containsExactlyInAnyOrder("ABCDEF", "ABC", "DEF", "AB", "DE");
    }

    @Test
    void commonAncestorAgesLeaveNoNegativeBranch() throws IOException {
        // Where (A,B) is a clade it is 9, and where (A,B,C) is, it is 5.5 on average: mean ages would invert them.
        Path file = Varve.write(
                folder,
                "s.nwk",
                "(((A:9,B:9):0.5,C:9.5):0.5,D:10);\n(((A:9,B:9):0.5,D:9.5):0.5,C:10);\n(((A:1,C:1):0.5,B:1.5):8.5,D:10);\n");
        Varve.Outcome summary = summarize("mcc", file);
        assertThat(summary.number("nodes", 1, "mean")).isCloseTo((9.5 + 10 + 1.5) / 3, within(1e-12));
        assertThat(summary.number("nodes", 2, "mean")).isCloseTo((9 + 9 + 1.5) / 3, within(1e-12));
        assertThat(Files.readString(folder.resolve("mcc/summary.tree"))).doesNotContain(":-");
    }

    @Test
    void unrootedLengthsDoNotDependOnTheWrittenRoot() {
        Path file = Varve.write(
                folder,
                "s.nwk",
                "[&U]((A:1,B:2):1,(C:3,D:4):2);\n(C:3,(D:4,(A:1,B:2):5):0);\n(A:0.5,(B:2,(C:3,D:4):4):0.5);\n");
        assertThat(summarize("majority", file).at("newick")).isEqualTo("(A:1.0,B:2.0,(C:3.0,D:4.0):4.0);");
    }

    @Test
    void matchingTreesAreWrittenButNeverOverAFile() {
        Path out = folder.resolve("kept.trees");
        List<Object> words = List.of(
                "trees",
                "filter",
                of("truncated-tree-log/run.trees"),
                "--burnin",
                0,
                "--clade",
                "pair=Alpha Beta",
                "--where",
                "not clade(pair)",
                "--out",
                out);
        Varve.json(words);
        assertThat(summarize("mcc", out).at("newick"))
                .isEqualTo("(Delta:13.0,(Beta:5.0,(Alpha:2.0,Gamma:2.0):3.0):8.0);");
        assertThat(Varve.refusal(words)).contains("never overwritten");
    }
}
