package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.domain.CladeNames;
import org.varve.domain.ConstraintParser;
import org.varve.phylo.Constraint;
import org.varve.phylo.Taxa;
import org.varve.testkit.AllTrees;
import org.varve.testkit.Prerequisites;
import org.varve.text.NexusWriter;
import org.varve.text.Numbers;

/** Bergsten et al.'s test. Expected values are from their thought experiments, from counting, and from a second method. */
class TopologyTestTest {
    @TempDir
    Path folder;

    /** The exact posterior of data that settle one constraint and nothing else: each tree that obeys it, once. */
    private Path exactSample(String settled, boolean rooted) {
        Taxa taxa = AllTrees.taxa(rooted ? 6 : 8);
        Constraint constraint = ConstraintParser.parse(settled, new CladeNames(taxa, "the test"));
        List<String> lines = new ArrayList<>();
        AllTrees.of(taxa.size(), rooted).stream()
                .filter(tree -> AllTrees.obeys(tree, constraint, rooted))
                .forEach(tree -> lines.addAll(Collections.nCopies(
                        rooted ? (int) AllTrees.rankings(tree) : 1,
                        (rooted ? "[&R]" : "[&U]")
                                + NexusWriter.newick(tree, taxa::name, node -> Double.NaN, node -> ""))));
        Collections.shuffle(lines, new Random(1));
        return Varve.write(folder, "sample.nwk", String.join("\n", lines));
    }

    private Varve.Outcome test(Object... words) {
        Path run = folder.resolve("run" + Arrays.toString(words).hashCode());
        Varve.Outcome outcome = Varve.json("topology", List.of(words), "--seed", 1, "--out", run);
        assertThat(Reports.assertDrawn(run, "hypotheses", "tests")).contains("Bergsten et al. 2013");
        return outcome;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSequenceWithoutSignalSupportsNoPlace(boolean rooted) {
        Path sample = exactSample("clade(A B C, floating=F)", rooted);
        Varve.Outcome outcome = test(
                "--trees", sample, "--burnin", 0, "--set", "hypotheses.inside=clade(A B C F) and not clade(A B C)");
        assertThat(outcome.number("comparisons", 0, "two_ln_bf")).isCloseTo(0, within(1e-9));
        assertThat(outcome.at("background", 0, "constraint").toString()).contains("floating=F");
        assertThat(outcome.number("hypotheses", 0, "standard_two_ln_bf")).isGreaterThan(2);
        assertThat(outcome.at("remarks").toString()).contains("disagree on inside");
    }

    @Test
    void twoSupportedHalvesDoNotSupportTheirUnion() {
        Varve.Outcome outcome = test(
                "--trees",
                exactSample("clade(A B) and clade(C D)", false),
                "--burnin",
                0,
                "--set",
                "hypotheses.A=clade(A B C D)");
        assertThat(outcome.number("comparisons", 0, "two_ln_bf")).isCloseTo(0, within(1e-9));
        // Of the B(6) trees with both halves, B(5) unite them; without the background, the odds are 225 to 10,170.
        assertThat(outcome.number("comparisons", 0, "prior_odds")).isCloseTo(15.0 / 90, within(1e-12));
        assertThat(outcome.number("thresholds", 0, "two_ln_bf"))
                .isCloseTo(2 * Math.log(15.0 / 90 / (225.0 / 10_170)), within(1e-9));
    }

    @Test
    void aQueryIsPlacedWithoutHypotheses() {
        Varve.Outcome outcome = test(
                "--trees",
                exactSample(
                        "clade(A B, floating=H) and clade(C D) and clade(E F) and clade(E F G) and clade(A B H)",
                        false),
                "--burnin",
                0,
                "--query",
                "H");
        assertThat(((List<?>) outcome.at("placements"))
                        .stream()
                                .map(row -> ((Map<?, ?>) row).get("sister_to") + " "
                                        + Numbers.fixed((Double) ((Map<?, ?>) row).get("probability"), 3)))
                .containsExactlyInAnyOrder("A 0.333", "B 0.333", "B,A 0.333");
        // The backbone of seven taxa has eleven edges.
        assertThat(outcome.number("hypotheses", 0, "prior_given_background")).isCloseTo(1.0 / 11, within(1e-12));
    }

    @Test
    void anEmptyCountGivesNoInfiniteFactor() {
        Varve.Outcome outcome =
                test("--trees", exactSample("clade(A B) and clade(C D)", false), "--set", "hypotheses.H=clade(A C)");
        assertThat(outcome.at("comparisons", 0, "two_ln_bf")).isNull();
        assertThat(outcome.at("remarks").toString()).contains("too few for a Bayes factor");
    }

    @Test
    void aBackgroundThatDecidesTheQuestionIsRefused() {
        assertThat(Varve.refusal(
                        "topology",
                        Prerequisites.shared("data/primates/analysis.toml"),
                        "--set",
                        "background=clade(Homo_sapiens Pan)",
                        "--out",
                        folder.resolve("run")))
                .contains("'chimp_gorilla'", "background");
        assertThat(folder.resolve("run")).doesNotExist();
    }

    /** Both hypotheses leave B(4) B(4) = 9 trees, so the Bayes factor is that of two separate marginal likelihoods. */
    @ParameterizedTest
    @CsvSource({"300, titration", "4000, stepping stones"})
    void aHypothesisThatIsNeverSampledStillGetsItsFactor(int sites, String method) {
        Path tree = Varve.write(folder, "t.nwk", "(((A:0.1,B:0.1):0.05,C:0.1):0.04,(D:0.1,(E:0.1,F:0.1):0.05):0);");
        Varve.json(
                "simulate",
                "--tree",
                tree,
                "--model",
                "JC",
                "--sites",
                sites,
                "--seed",
                1,
                "--out",
                folder.resolve("data"));
        String model = "alignment = 'data/alignment.fasta'\nmodel = {substitution = 'JC', clock = 'none'}\n";
        Varve.Outcome outcome = test(
                Varve.write(
                        folder,
                        "a.toml",
                        model + "background = []\nhypotheses = {right = 'clade(A B C)', wrong = 'clade(A B D)'}"),
                "--error",
                0.1);
        assertThat(outcome.at("hypotheses", 1, "method")).isEqualTo(method);
        Varve.Outcome other = Varve.json(
                "evidence",
                Varve.write(folder, "right.toml", model + "constraints = 'clade(A B C)'"),
                Varve.write(folder, "wrong.toml", model + "constraints = 'clade(A B D)'"),
                "--method",
                "path-sampling",
                "--error",
                0.1,
                "--seed",
                1,
                "--out",
                folder.resolve("other"));
        assertThat(outcome.number("comparisons", 0, "standard_error")).isBetween(0.01, 0.21);
        assertThat(outcome.number("comparisons", 0, "two_ln_bf"))
                .isGreaterThan(10)
                .isCloseTo(
                        other.number("comparisons", 0, "two_ln_bf"),
                        within(4
                                * Math.hypot(
                                        outcome.number("comparisons", 0, "standard_error"),
                                        other.number("comparisons", 0, "standard_error"))));
    }

    /** An old stem makes its taxon an outgroup, which counting would take for evidence. */
    @Test
    void underCalibrationsThePriorIsSampled() {
        Varve.write(folder, "c.csv", "clade,taxa,node,min,max\nroot,,,10,11\ne,E,stem,9,11\n");
        Varve.write(folder, "a.fasta", ">A\nN\n>B\nN\n>C\nN\n>D\nN\n>E\nN\n");
        Varve.Outcome outcome = test(
                Varve.write(
                        folder,
                        "a.toml",
                        "alignment = 'a.fasta'\ncalibrations = 'c.csv'\nmodel = {substitution = 'JC', clock = 'strict'}\nhypotheses.ingroup = 'clade(A B C D)'"));
        assertThat(outcome.number("hypotheses", 0, "prior_given_background")).isGreaterThan(0.5);
        assertThat(outcome.number("hypotheses", 0, "ln_prior_standard_error")).isPositive();
        assertThat(outcome.number("comparisons", 0, "two_ln_bf"))
                .isCloseTo(0, within(4 * outcome.number("comparisons", 0, "standard_error")));
    }
}
