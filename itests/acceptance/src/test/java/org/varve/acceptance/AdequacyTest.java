package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The check of the substitution model, on data that are simulated from an analysis's own prior. */
class AdequacyTest {
    private static final String MIXTURE = "LG+C20+G4{0.8}";

    @TempDir
    Path folder;

    /** A tip is about one and a half substitutions per site from the root, so the deep branches are saturated. */
    @BeforeEach
    void writeAnalysis() {
        Varve.write(folder, "t.nwk", "((((A,B)ab,C)abc,(D,E)de)left,((F,G)fg,H)right);");
        Varve.write(folder, "c.tsv", "clade\tdensity\nroot\tuniform(90, 110)\n");
        Varve.write(folder, "a.toml", """
                tree = "t.nwk"
                calibrations = "c.tsv"
                model.tree_prior = "flat"
                priors.clock_rate = "gamma(30, 2000)"
                priors.clock_sigma = "gamma(4, 40)"
                """);
    }

    private Path simulate(String model, int sites, int seed) {
        Path out = folder.resolve("data-" + seed);
        Varve.json(
                "simulate",
                folder.resolve("a.toml"),
                "--set",
                "substitution=" + model,
                "--sites",
                sites,
                "--seed",
                seed,
                "--out",
                out);
        return out;
    }

    private Path date(Path alignment, String model, Object... options) {
        Path out = alignment.resolveSibling("under-" + model.replaceAll("\\W", ""));
        Varve.json(
                "date",
                folder.resolve("a.toml"),
                "--alignment",
                alignment,
                "--set",
                "substitution=" + model,
                List.of(options),
                "--seed",
                1,
                "--out",
                out);
        return out;
    }

    private static Map<String, String> flagged(Path run) throws IOException {
        List<Map<String, String>> rows = Tsv.read(run.resolve("adequacy.tsv")).rows();
        assertThat(rows)
                .extracting(row -> row.get("statistic"))
                .containsExactly("diversity", "composition", "saturation");
        return rows.stream()
                .filter(row -> row.get("flagged").equals("true"))
                .collect(Collectors.toMap(row -> row.get("statistic"), row -> row.get("advice")));
    }

    private static List<Boolean> covered(Path data, Path run) throws IOException {
        Tsv ages = Tsv.read(run.resolve("ages.tsv"));
        return Tsv.read(data.resolve("truth.tsv")).rows().stream()
                .filter(row -> row.get("quantity").matches("age\\((?!root).*"))
                .map(row -> {
                    Map<String, String> age = ages.named(row.get("quantity").replaceAll("age\\(|\\)", ""));
                    double truth = Tsv.number(row, "value");
                    return truth > Tsv.number(age, "hpd_low") && truth < Tsv.number(age, "hpd_high");
                })
                .toList();
    }

    @Test
    void aProfileMixtureIsToldFromOneMatrix() throws IOException {
        Path alignment = simulate(MIXTURE, 600, 1).resolve("alignment.fasta");
        Path simple = date(alignment, "LG+G4");
        assertThat(flagged(simple).get("saturation")).contains("more saturated", "Try LG+C20+G4.");
        assertThat(Reports.assertDrawn(simple, "adequacy")).contains("Try LG+C20+G4.", "Bollback 2002");
        assertThat(flagged(date(alignment, MIXTURE, "--ess", 50))).isEmpty();
    }

    @Test
    void gapsAreNoFaultButAStrayCompositionIs() throws IOException {
        Path data = simulate("HKY{4}+FQ+G4{0.5}", 1000, 2);
        List<String> lines = Files.readAllLines(data.resolve("alignment.fasta"));
        for (int line : new int[] {1, 5, 7, 11}) {
            lines.set(line, "-".repeat(60 * line) + lines.get(line).substring(60 * line));
        }
        Files.write(data.resolve("gaps.fasta"), lines);
        assertThat(flagged(date(
                        data.resolve("gaps.fasta"),
                        "HKY+G4",
                        "--set",
                        "partitions=codon",
                        "--set",
                        "clocks=per-partition")))
                .isEmpty();
        lines.set(
                15,
                lines.get(15).substring(0, 400).replace('G', 'A').replace('C', 'T')
                        + lines.get(15).substring(400));
        Files.write(data.resolve("biased.fasta"), lines);
        assertThat(flagged(date(data.resolve("biased.fasta"), "HKY+F+G4")).get("composition"))
                .contains("most in H");
    }

    /** The truths come from the prior, so 95% of the intervals must hold them. One study's six are correlated, and count as three. */
    @Test
    @EnabledIfSystemProperty(
            named = "varve.long",
            matches = ".*",
            disabledReason = "a long validation: give -Dvarve.long")
    void underC20TheIntervalsHoldTheTruthAndOnlyOneMatrixIsFlagged() throws IOException {
        int studies = Integer.getInteger("varve.studies", 100);
        double[] coverage = new double[2];
        int[] flags = new int[2];
        for (int study = 1; study <= studies; study++) {
            Path data = simulate(MIXTURE, 600, study);
            for (int k = 0; k < 2; k++) {
                Path run = date(data.resolve("alignment.fasta"), k == 0 ? MIXTURE : "LG+G4");
                coverage[k] += covered(data, run).stream().filter(held -> held).count() / 6.0 / studies;
                flags[k] += flagged(run).isEmpty() ? 0 : 1;
            }
        }
        System.out.printf(
                "Of %d studies, C20 was flagged in %d and LG in %d. Their intervals held %.3f and %.3f.%n",
                studies, flags[0], flags[1], coverage[0], coverage[1]);
        assertThat(Math.abs(coverage[0] - 0.95)).isLessThan(3 * Math.sqrt(0.95 * 0.05 / (3 * studies)));
        assertThat(flags[0]).isLessThanOrEqualTo(1 + studies / 25);
        assertThat(flags[1]).isGreaterThanOrEqualTo(studies * 9 / 10);
    }
}
