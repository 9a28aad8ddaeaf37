package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.varve.testkit.Prerequisites;

/** The real data sets that take minutes, against ../shared/data/README.md. Run with -Dvarve.long. */
@EnabledIfSystemProperty(named = "varve.long", matches = ".*", disabledReason = "a long validation: give -Dvarve.long")
class LongValidationTest {
    @TempDir
    Path folder;

    private Varve.Outcome run(String command, String data, Object... more) {
        return Varve.json(
                command,
                Prerequisites.shared("data/" + data + "/analysis.toml"),
                "--seed",
                1,
                "--out",
                folder.resolve("run"),
                List.of(more));
    }

    @Test
    void ds1HasThePublishedMarginalLikelihood() {
        Varve.Outcome outcome = run("evidence", "ds1");
        System.out.println("DS1: " + outcome.at("analyses", 0));
        assertThat(outcome.number("analyses", 0, "log_marginal_likelihood"))
                .isCloseTo(-7108.42, within(3 * Math.hypot(0.18, outcome.number("analyses", 0, "standard_error"))));
    }

    @Test
    void beetlesReverseTheStandardTest() {
        Varve.Outcome outcome = run("topology", "beetles");
        System.out.println("Beetles: " + outcome.at("hypotheses") + outcome.at("comparisons"));
        double[] mrBayes = {0.047, 0.838, 0.110};
        IntStream.range(0, 3)
                .forEach(k -> assertThat(outcome.number("hypotheses", k, "posterior_probability"))
                        .isCloseTo(
                                mrBayes[k],
                                within(3 * Math.hypot(0.01, outcome.number("hypotheses", k, "standard_error")))));
        assertThat(-outcome.number("comparisons", 0, "two_ln_bf")).isBetween(4.0, 10.0);
        assertThat(outcome.number("hypotheses", 0, "standard_two_ln_bf")).isGreaterThan(80);
        assertThat(outcome.number("hypotheses", 0, "ln_prior_probability")).isCloseTo(-21.816, within(1e-3));
        // Each row of the threshold table at the default support is the test on the background that Varve finds itself.
        Map<?, ?> found = ((List<?>) outcome.at("thresholds"))
                .stream()
                        .map(row -> (Map<?, ?>) row)
                        .filter(row -> row.get("support").equals("0.95"))
                        .findFirst()
                        .orElseThrow();
        assertThat(-(Double) found.get("two_ln_bf")).isBetween(4.0, 10.0);
    }

    @Test
    void fishesAgreeWithBeast() throws IOException {
        run("date", "fishes");
        Tsv ages = Tsv.read(folder.resolve("run/ages.tsv"));
        double worst = Tsv.read(Prerequisites.shared("data/fishes/expected-beast.tsv")).rows().stream()
                .mapToDouble(row -> Math.abs(Tsv.number(
                                        ages.named(row.get("clade")
                                                + (row.get("node").equals("stem") ? " (stem)" : "")),
                                        "mean")
                                - Tsv.number(row, "mean"))
                        / Tsv.number(row, "sd"))
                .max()
                .orElseThrow();
        System.out.println("Fishes: the worst mean is " + worst + " SD from BEAST's.");
        assertThat(worst).isLessThan(0.3);
    }
}
