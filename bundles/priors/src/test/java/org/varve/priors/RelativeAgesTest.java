package org.varve.priors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.InputException;
import org.varve.api.model.Analysis;
import org.varve.api.model.AnalysisRequest;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Model;
import org.varve.api.model.RelativeAge;
import org.varve.api.model.SequenceData;
import org.varve.phylo.Constraint;
import org.varve.phylo.Topology;
import org.varve.testkit.AllTrees;
import org.varve.testkit.LocalJob;
import org.varve.testkit.Uniformity;

class RelativeAgesTest {
    private static final String ROOT = "clade\ttaxa\tdensity\nroot\t\tuniform(0.99999, 1.00001)\n";

    private LocalJob job;

    @BeforeEach
    void writeFiles(@TempDir Path folder) {
        job = LocalJob.discovering(folder)
                .with("t.nwk", "(((A,B)ab,C)abc,((D,E)de,F)def);")
                .with("c.tsv", ROOT)
                .with("a.toml", """
                        tree = "t.nwk"
                        calibrations = "c.tsv"
                        older = [["ab", "def"]]
                        [model]
                        tree_prior = "flat"
                        """);
    }

    private Model model(String... settings) {
        return job.analysis("a.toml", SequenceData.Use.IGNORED, settings).model();
    }

    private static List<Ancestor> ends(Model model) {
        RelativeAge pair = model.chronology().relativeAges().get(0);
        return List.of(pair.older().ancestor(), pair.younger().ancestor());
    }

    /** The four ages are then uniforms in one order, and the k-th youngest is Beta(k, 5 - k). */
    @Test
    void onAFixedTreeTheAgesAreOrderStatistics() {
        Model model = model();
        SampledPrior.Drawn drawn = SampledPrior.draw(model, ends(model), 1, 5000, job);
        List<DoubleUnaryOperator> cdfs = List.of(t -> t * t * t * (4 - 3 * t), t -> t * t * (6 - 8 * t + 3 * t * t));
        for (int k = 0; k < 2; k++) {
            assertThat(Math.sqrt(drawn.ess())
                            * Uniformity.distance(Arrays.stream(drawn.ages()[k])
                                    .map(cdfs.get(k))
                                    .toArray()))
                    .isLessThan(Uniformity.CRITICAL);
        }
        assertThat(new MarginalPriors()
                        .compute(model, ends(model), 1, 5000, job)
                        .of(ends(model).get(0))
                        .mean())
                .isCloseTo(0.6, within(4 * 0.2 / Math.sqrt(5000)));
    }

    /** Under the flat prior all ranked histories are equally likely, and the node of rank k of 4 has the mean age k/4. */
    @Test
    void onAFreeTopologyTheMeansAreThoseOfTheEnumeratedHistories() {
        job.with("t.nwk", "(A,B,C,D,E);");
        Model model = model("clades.x=A B", "clades.y=B C", "older=x>y (stem)");
        List<Ancestor> ends = ends(model);
        double[] sums = new double[3];
        for (Topology tree : AllTrees.of(5, true)) {
            for (int code = 0; code < 27; code++) {
                int[] ranks = {0, 0, 0, 0, 0, 1 + code % 3, 1 + code / 3 % 3, 1 + code / 9, 4};
                int older = ends.get(0).in(tree);
                int younger = ends.get(1).in(tree);
                if (Arrays.stream(ranks).distinct().count() == 5
                        && IntStream.range(0, 8).allMatch(node -> ranks[node] < ranks[tree.parent(node)])
                        && younger >= 0
                        && ranks[older] > ranks[younger]) {
                    sums[0] += ranks[older] / 4.0;
                    sums[1] += ranks[younger] / 4.0;
                    sums[2]++;
                }
            }
        }
        SampledPrior.Drawn drawn = SampledPrior.draw(model, ends, 1, 3000, job);
        for (int k = 0; k < 2; k++) {
            assertThat(Arrays.stream(drawn.ages()[k]).average().orElseThrow())
                    .isCloseTo(sums[k] / sums[2], within(4 * 0.22 / Math.sqrt(drawn.ess())));
        }
        assertThat(IntStream.range(0, drawn.ages()[0].length)).allMatch(i -> drawn.ages()[0][i] > drawn.ages()[1][i]);
    }

    @Test
    void aStartIsFoundWhereARandomTreeWouldNeverDo() {
        job.with(
                "t.nwk",
                IntStream.range(0, 60)
                        .mapToObj(tip -> "t" + tip / 10 + tip % 10)
                        .collect(Collectors.joining(",", "(", ");")));
        Model model = model("clades.a=t0*", "clades.b=t1*", "clades.c=t2*", "clades.d=t3*", "older=a>b;b>c;c>d");
        Topology tree =
                model.permitted(Constraint.none(), new SplittableRandom(1)).orElseThrow();
        BitSet youngest =
                model.chronology().relativeAges().get(2).younger().ancestor().taxa();
        assertThat(tree.tipCount(tree.commonAncestor(youngest))).isLessThanOrEqualTo(30);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"[[\"ab\", \"de (stem)\"]]", "[[ab, de (Stem)]]", "ab>de (stem)", "['ab (crown)', 'de(stem)']"})
    void everyFormMeansThePair(String value) {
        assertThat(model("older=" + value).chronology().relativeAges())
                .extracting(RelativeAge::label)
                .containsExactly("ab older than de (stem)");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "ab>abc|'ab older than abc' conflicts with the tree, in which 'ab' descends from 'abc'",
                "ab (stem)>abc|has the very age of 'abc'",
                "ab>def;de>abc|'de older than abc' conflicts with the relative age 'ab older than def'",
                "de>ab|the relative age 'de older than ab': 'high' (c.tsv, line 4) has a maximum of 0.3, and would have to be older than 'low'",
                "ab>dfe|Did you mean 'de",
                "ab>de>def|is no pair",
                "A>de|Write 'A (stem)'",
                "root (stem)>de|the stem of the whole tree",
                "bd>de|no clade in the tree"
            })
    void aConflictIsRefusedByName(String older, String message) {
        job.with("c.tsv", ROOT + "low\tA B\tuniform(0.4, 0.9)\nhigh\tD E F\tuniform(0.1, 0.3)\n");
        assertThatThrownBy(() -> model("older=" + older, "clades.bd=B D"))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aCycleIsNamedOnAFreeTopologyToo() {
        job.with("t.nwk", "(A,B,C,D,E,F);");
        assertThatThrownBy(() -> model("clades.x=A B", "clades.y=C D", "older=x>y;y>x"))
                .hasMessageContaining("'y older than x' conflicts with the relative age 'x older than y'");
    }

    @Test
    void aPairIsBlamedOutlivesItsFossilAndPassesToAMatchedAnalysis() {
        job.with("c.tsv", ROOT + "x\tA B\tuniform(0.1, 0.8)\n");
        assertThat(model("older=x>def", "without=x").chronology().relativeAges())
                .hasSize(1);
        Analysis analysis = job.analysis("a.toml", SequenceData.Use.IGNORED);
        Model model = analysis.model();
        List<Ancestor> nodes =
                model.calibrations().stream().map(row -> row.ancestor()).toList();
        assertThat(new Diagnosis(model, new MarginalPriors().compute(model, nodes, 1, 2000, job), 1, 1000, job)
                        .findings
                        .get(1)
                        .causes())
                .contains("the relative age 'ab older than def'");
        MatchedAnalysis.write(
                job.directory().resolve("m"),
                new AnalysisRequest(job.directory(), "a.toml", Map.of(), SequenceData.Use.IGNORED, 0),
                analysis,
                model.chronology());
        assertThat(ends(job.analysis("m/analysis.toml", SequenceData.Use.IGNORED)
                        .model()))
                .isEqualTo(ends(model));
    }
}
