package org.varve.report;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.Parallel;
import org.varve.domain.samples.TraceLog;
import org.varve.text.Numbers;

/** What a report says of a sample's chains and parameters. */
record ChainSection(Page page) {
    private static final int TRACES = 6;
    private static final int TRACE_POINTS = 300;

    void add() {
        Sheet parameters = page.sheet("parameters.tsv");
        if (!Files.exists(page.folder.resolve("chain-1.log"))) {
            return;
        }
        Map<?, ?> result = Page.map(page.manifest, "result");
        Map<?, ?> figures = result.containsKey("sample") ? Page.map(result, "sample") : result;
        if (figures.get("lowest_ess") instanceof Number ess) {
            page.conclude("The lowest ESS is " + ess.longValue() + ", for " + figures.get("slowest")
                    + (figures.get("highest_rhat") instanceof Number rhat
                            ? ", and the highest R-hat is " + Numbers.fixed(rhat.doubleValue(), 3)
                            : "")
                    + ".");
        }
        if (Page.map(figures, "approximation").get("sd_error") instanceof Number error) {
            page.doubts.add("The likelihood was approximated, and its log is off with an SD of "
                    + Numbers.rounded(error.doubleValue(), 2) + ". Over 1 is too rough to rely on.");
        }
        List<Path> files = page.job.inputs().expand(page.folder, "chain-*.log");
        List<TraceLog> logs = Parallel.map(
                Math.min(4, files.size()), Parallel.COARSE, chain -> TraceLog.read(files.get(chain), page.job));
        Map<String, Double> essOf = new HashMap<>();
        parameters.rows().forEach(row -> essOf.put(row.text("parameter"), row.number("ess")));
        page.sheet("ages.tsv")
                .rows()
                .forEach(row ->
                        essOf.put("age(" + row.text("clade").split("; | \\(stem\\)", 2)[0] + ")", row.number("ess")));
        Map<String, List<Charts.Line>> panels = new LinkedHashMap<>();
        Stream.concat(
                        Stream.of("likelihood", "age(root)").filter(essOf::containsKey),
                        essOf.keySet().stream()
                                .sorted()
                                .sorted(Comparator.comparingDouble(name -> requireNonNull(essOf.get(name)))))
                .filter(logs.get(0).columns()::containsKey)
                .distinct()
                .limit(TRACES)
                .forEach(name -> panels.put(
                        "ESS " + requireNonNull(essOf.get(name)).longValue() + ": " + name,
                        IntStream.range(0, logs.size())
                                .mapToObj(chain -> {
                                    double[] draws = requireNonNull(
                                            logs.get(chain).columns().get(name));
                                    int[] shown = IntStream.iterate(
                                                    0, i -> i < draws.length, i -> i + 1 + draws.length / TRACE_POINTS)
                                            .toArray();
                                    return new Charts.Line(
                                            "chain " + (chain + 1),
                                            Arrays.stream(shown)
                                                    .asDoubleStream()
                                                    .toArray(),
                                            Arrays.stream(shown)
                                                    .mapToDouble(i -> draws[i])
                                                    .toArray());
                                })
                                .toList()));
        page.heading("The chains");
        if (!panels.isEmpty()) {
            page.figure(
                    "traces",
                    Charts.panels(panels, true, "Draw"),
                    "The likelihood, and the quantities that mixed most slowly.");
        }
        page.table(parameters, "Parameters", "parameter", "mean", "hpd_low", "hpd_high", "ess", "rhat");
        page.table(
                page.sheet("models.tsv").where(row -> row.number("probability") >= 0.05),
                "Substitution models with a probability of 0.05 or more",
                "partition",
                "rate_classes",
                "probability");
    }
}
