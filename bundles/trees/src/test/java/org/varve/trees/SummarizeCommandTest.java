package org.varve.trees;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.varve.trees.Commands.given;
import static org.varve.trees.Commands.number;
import static org.varve.trees.Commands.row;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Expected values are worked out from the inputs. */
class SummarizeCommandTest {
    private Commands varve;

    @BeforeEach
    void start(@TempDir Path folder) {
        varve = new Commands(folder);
    }

    private Map<String, Object> summarize(String... words) {
        return varve.run(new SummarizeCommand(), words);
    }

    private static double age(Map<String, Object> data, String taxa) {
        return number(row(data, "nodes", taxa), "mean");
    }

    @Test
    void treesOfMostlyFossilsHaveAges() {
        Map<String, Object> data = summarize(given("mostly-fossil-tips-no-ages/fbd.trees"), "--burnin=0");
        assertThat(age(data, "Alnus,Betula,F1,F2,F3,F4")).isEqualTo(11.5);
        assertThat(age(data, "Alnus,Betula")).isEqualTo(5);
        assertThat(varve.notices()).contains("counted from the youngest tip");
    }

    @Test
    void tipsOfFixedAgesShowThatLengthsAreTimes() {
        String file = varve.file(
                "virus.nwk",
                IntStream.range(5, 9)
                        .mapToObj(i -> "((A:3,B:2):" + (i - 3) + ",C:" + (i - 2) + ");\n")
                        .collect(Collectors.joining()));
        assertThat(age(summarize(file, "--burnin=0"), "A,B,C")).isEqualTo(6.5);
    }

    @Test
    void theYoungestTipsOwnDateMayBeSampled() {
        String file = varve.file(
                "virus.nwk",
                IntStream.range(5, 9)
                        .mapToObj(i -> "((A:2,B:1):1,C:" + i + ");\n")
                        .collect(Collectors.joining()));
        assertThat(age(summarize(file, "--burnin=0"), "A,B,C")).isEqualTo(6.5);
    }

    @Test
    void theRootsInPhyloBayesListAreArbitrary() {
        String file = varve.file("c1.treelist", "((A:1,B:2):1,(C:3,D:1):2);\n(A:1,(B:2,(C:3,D:1):3):2);\n");
        assertThat(number(row(summarize(file, "--burnin=0"), "nodes", "C,D"), "length"))
                .isEqualTo(3);
    }

    @Test
    void aPhylogramHasNoAgesThoughItsFirstTreeIsLevelAndItHasTwins() {
        SplittableRandom random = new SplittableRandom(1);
        String file = varve.file(
                "rooted.nwk",
                IntStream.range(0, 20)
                        .mapToObj(i -> "(((A:0,B:0):" + (2 + random.nextDouble()) + ",C:" + random.nextDouble()
                                + "):1,(D:" + random.nextDouble() + ",E:" + random.nextDouble() + "):1);\n")
                        .collect(Collectors.joining("", "(((A:1,B:1):1,C:2):1,(D:1,E:1):2);\n", "")));
        assertThat(row(summarize(file, "--burnin=0"), "nodes", "A,B").get("mean"))
                .isNull();
        assertThat(varve.notices()).contains("no ages", "--dated");
        assertThat(age(summarize(varve.file("one.nwk", "((A:3,B:2):1,C:1);"), "--dated"), "A,B,C"))
                .isEqualTo(4);
    }

    @Test
    void aNamedNodeWithOneChildIsASampledAncestor() {
        Map<String, Object> data = summarize(given("revbayes-sampled-ancestor/run.trees"), "--burnin=0");
        assertThat(data).containsEntry("trees", 8).containsEntry("taxa", 4);
        assertThat(number(row(data, "nodes", "Alnus,Betula,Fossil"), "probability"))
                .isEqualTo(1);
        assertThat(age(data, "Alnus,Betula,Fossil")).isEqualTo(8.5);
        assertThat(age(data, "Alnus,Betula,Fossil,Corylus")).isEqualTo(10);
    }

    @Test
    void ancestorsMayFollowEachOtherUpToTheRoot() {
        Map<String, Object> data = summarize(varve.file("a.nwk", "(((((A:1,B:1):2)F:3)G:1,C:7):2)H;"));
        assertThat(List.of("A,B,F", "A,B,F,G", "A,B,F,G,C", "A,B,F,G,C,H"))
                .map(taxa -> age(data, taxa))
                .containsExactly(3.0, 6.0, 7.0, 9.0);
    }

    @Test
    void aTaxonomyHasNoSampledAncestors() {
        assertThat(summarize(varve.file("t.nwk", "(((A:1)Alnoideae:1,B:2)Betulaceae:1,C:3);")))
                .containsEntry("taxa", 3);
        assertThat(varve.notices()).contains("names of clades", "Alnoideae");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mcc", "majority", "ccd"})
    void aWeightActsAsSoManyCopies(String method) {
        String heavy = "((A:1,B:1):3,(C:2,D:2):2);\n";
        String light = "(((A:2,C:2):1,B:3):5,D:8);\n(((A:1,C:1):2,B:3):6,D:9);\n";
        Map<String, Object> weighted = summarize(varve.file("w.nwk", light + "[&W 6]" + heavy), "--method=" + method);
        Map<String, Object> copied =
                summarize(varve.file("c.nwk", light + heavy.repeat(6)), "--method=" + method, "--burnin=0");
        assertThat(weighted.get("newick")).isEqualTo(copied.get("newick"));
        for (String figure : List.of("probability", "mean", "median", "hpd_low", "hpd_high")) {
            assertThat(number(row(weighted, "nodes", "A,B"), figure))
                    .isEqualTo(number(row(copied, "nodes", "A,B"), figure));
        }
    }

    @Test
    void aTargetGetsTheSamplesFigures() {
        String sample = varve.file("s.nwk", "((A:1,B:1):3,(C:2,D:2):2);\n(((A:2,C:2):1,B:3):5,D:8);\n");
        Map<String, Object> data = summarize(sample, "--burnin=0", "--target=" + varve.file("t.nwk", "((D,B),(C,A));"));
        assertThat(number(row(data, "nodes", "A,C"), "probability")).isEqualTo(0.5);
        assertThat(number(row(data, "nodes", "B,D"), "probability")).isZero();
        assertThat(List.of(age(data, "A,C"), age(data, "B,D"))).containsExactly(3.0, 6.0);
        assertThat(varve.notices()).contains("1 of the target's clades are in no tree");

        String unrooted = "--target=" + varve.file("u.nwk", "(D,B,(C,A));");
        assertThatThrownBy(() -> summarize(sample, unrooted)).hasMessageContainingAll("u.nwk", "is unrooted");
        assertThat(number(row(summarize(sample, unrooted, "--unrooted", "--burnin=0"), "nodes", "B,D"), "probability"))
                .isEqualTo(0.5);
        assertThatThrownBy(() -> summarize(sample, "--target=" + varve.file("v.nwk", "((A,B),C);")))
                .hasMessageContainingAll("v.nwk", "lacks taxa", "D");
    }

    @Test
    void mrBayesConsensusHasItsAgesInComments() {
        String file = varve.file(
                "con.tre",
                "((A[&age_mean=0]:0.1,B[&age_mean=0]:0.1)[&age_mean=10]:0.2,C[&age_mean=0]:0.3)[&age_mean=30];");
        assertThat(age(summarize(file), "A,B")).isEqualTo(10);
    }
}
