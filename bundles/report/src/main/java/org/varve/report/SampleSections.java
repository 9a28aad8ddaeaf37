package org.varve.report;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.domain.CladeNames;
import org.varve.domain.DensityFigures;
import org.varve.domain.samples.TraceLog;
import org.varve.phylo.Taxa;
import org.varve.phylo.Tree;
import org.varve.runs.Providers;
import org.varve.statistics.Sample;
import org.varve.text.NexusWriter;
import org.varve.text.Numbers;

/** What a report says of one sample of trees: its tree, its ages and calibrations, and its chains. */
record SampleSections(Page page) {
    private static final int TRACES = 6;
    private static final int TRACE_POINTS = 300;
    private static final int MOST_NAMED = 5;

    /** Beyond this, the intervals are as narrow as the calibrations let them be (Yang and Rannala 2006). */
    private static final double SATURATED = 0.9;

    void addTree() {
        if (!Files.exists(page.folder.resolve("summary.tree"))) {
            return;
        }
        Tree tree = Providers.tree(page.job, page.job.inputs().read(page.folder.resolve("summary.tree")));
        Sheet ages = page.sheet("ages.tsv");
        Sheet clades = page.sheet("clades.tsv");
        String support = clades.isEmpty()
                ? ""
                : " It has the maximum clade credibility, and probabilities under 0.95 are shown.";
        page.heading("The tree");
        if (ages.isEmpty()) {
            page.figure(
                    "tree",
                    TreeFigure.phylogram(tree),
                    "The summary tree, which has no root: it is drawn from its first taxon." + support);
        } else {
            addAges(tree, ages, support);
        }
        if (!clades.isEmpty()) {
            long doubtful = clades.where(row -> row.number("probability") > 0.5 && row.number("probability") < 0.95)
                    .rows()
                    .size();
            page.findings.add(clades.where(row -> row.number("probability") >= 0.95)
                            .rows()
                            .size() + " clades have a probability of 0.95 or more, and " + doubtful
                    + " more have over 0.5.");
            page.table(clades, "Clade probabilities", "probability", "standard_error", "taxa");
        }
    }

    private void addAges(Tree tree, Sheet ages, String support) {
        Sheet calibrations = page.sheet("calibrations.tsv");
        CladeNames names = new CladeNames(tree.taxa(), "the tree");
        List<TreeFigure.Fossil> fossils = new ArrayList<>();
        for (Sheet.Row calibration :
                calibrations.where(row -> row.number("minimum") > 0).rows()) {
            ages
                    .where(row -> ("; " + row.text("clade") + "; ").contains("; " + calibration.text("clade") + "; "))
                    .rows()
                    .stream()
                    .limit(1)
                    .forEach(row -> fossils.add(new TreeFigure.Fossil(
                            tree.taxa().names(taxa(row.text("taxa"), names, tree)), calibration.number("minimum"))));
        }
        boolean priorOnly = "none".equals(Page.map(page.manifest, "settings").get("likelihood"));
        String unit = page.isInMa() ? " Ma" : "";
        Sheet.Row root = ages.rows().get(0);
        page.findings.add((priorOnly ? "Under the prior alone, without the sequences, the" : "The") + " root's age is "
                + root.shown("mean", 4) + unit + " (95% HPD " + root.shown("hpd_low", 4) + " to "
                + root.shown("hpd_high", 4) + ").");
        page.figure(
                "chronogram",
                TreeFigure.chronogram(tree, fossils, page.isInMa()),
                (priorOnly ? "Prior" : "Posterior") + " mean ages." + support);
        page.table(
                ages,
                "Node ages",
                "clade",
                "mean",
                "hpd_low",
                "hpd_high",
                "prior_mean",
                "probability",
                "ess",
                "rhat",
                "note");
        addCalibrations(calibrations, ages);
        if (!priorOnly && ages.rows().size() > 2) {
            addWidths(ages);
        }
    }

    /** A name is in quotes only if it has a comma. */
    private static BitSet taxa(String cell, CladeNames names, Tree tree) {
        Taxa all = tree.taxa();
        int[] plain = Arrays.stream(cell.split(",", -1)).mapToInt(all::indexOf).toArray();
        return Arrays.stream(plain).allMatch(taxon -> taxon >= 0)
                ? Arrays.stream(plain).collect(BitSet::new, BitSet::set, BitSet::or)
                : Pattern.compile("'(?:[^']|'')*,(?:[^']|'')*'|[^,]+")
                        .matcher(cell)
                        .results()
                        .map(name -> all.indexOf(name.group()) >= 0 ? NexusWriter.quote(name.group()) : name.group())
                        .map(name -> names.resolve(name, "ages.tsv"))
                        .collect(BitSet::new, BitSet::or, BitSet::or);
    }

    private static String some(List<String> names) {
        return String.join(", ", names.subList(0, Math.min(MOST_NAMED, names.size())))
                + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "");
    }

    private void addCalibrations(Sheet calibrations, Sheet ages) {
        Sheet curves = page.sheet("densities.tsv");
        if (curves.isEmpty()) {
            return;
        }
        page.heading("The calibrations");
        Map<String, List<Charts.Line>> panels = new LinkedHashMap<>();
        curves.by(row -> row.text("clade"))
                .forEach((clade, own) -> panels.put(
                        clade,
                        Stream.of("posterior", "effective", "specified")
                                .map(kind -> new Charts.Line(kind, own.numbers("age"), own.numbers(kind)))
                                .toList()));
        page.figure(
                "calibrations",
                Charts.panels(panels, false, page.ageTitle()),
                "Each calibration as it was specified, as it acts with the tree prior and all the others, and after the data.");
        page.table(
                calibrations,
                "Calibrations",
                "clade",
                "specified_mean",
                "effective_mean",
                "posterior_mean",
                "posterior_hpd_low",
                "posterior_hpd_high",
                "distance",
                "density",
                "notes");
        List<String> distorted = calibrations
                .where(row -> row.number("distance") >= DensityFigures.LARGE_GAP)
                .texts("clade");
        List<String> strained = calibrations
                .where(row -> row.number("posterior_mean") < row.number("specified_q2.5")
                        || row.number("posterior_mean") > row.number("specified_q97.5"))
                .texts("clade");
        List<String> uninformed = ages.where(row -> !row.text("note").isEmpty()).texts("clade");
        Map<String, List<String>> doubts = new LinkedHashMap<>();
        doubts.put(
                "The mean age lies outside the central 95% of its calibration for %s. Check those fossils.", strained);
        doubts.put("The effective prior is not the specified one for %s. 'varve priors' says why.", distorted);
        doubts.put("The data added almost nothing to the prior of %s.", uninformed);
        doubts.forEach((sentence, clades) ->
                clades.stream().limit(1).forEach(any -> page.doubts.add(sentence.replace("%s", some(clades)))));
        Sheet records = page.sheet("first-records.tsv");
        if (!records.isEmpty()) {
            page.figure(
                    "first-records",
                    Charts.rows(
                            records.rows().stream()
                                    .flatMap(row -> Stream.of("probability", "weight")
                                            .map(column -> new Charts.Point(
                                                    row.text("clade") + ", from " + row.shown("minimum_age", 4) + " (#"
                                                            + row.text("fossil") + ")",
                                                    column.equals("weight") ? "prior weight" : "posterior",
                                                    row.number(column))))
                                    .toList(),
                            "Probability",
                            true),
                    "The probability that each competing fossil is its clade's first record.");
            page.table(
                    records,
                    "First records",
                    "clade",
                    "fossil",
                    "minimum_age",
                    "weight",
                    "probability",
                    "standard_error");
        }
    }

    private void addWidths(Sheet ages) {
        double[] means = ages.numbers("mean");
        double[] widths = ages.rows().stream()
                .mapToDouble(row -> row.number("hpd_high") - row.number("hpd_low"))
                .toArray();
        double slope = IntStream.range(0, means.length)
                        .mapToDouble(i -> means[i] * widths[i])
                        .sum()
                / Arrays.stream(means).map(mean -> mean * mean).sum();
        double explained = 1
                - IntStream.range(0, means.length)
                                .mapToDouble(i -> Math.pow(widths[i] - slope * means[i], 2))
                                .sum()
                        / (Math.pow(new Sample(widths).sd(), 2) * (means.length - 1));
        double oldest = Arrays.stream(means).max().orElseThrow();
        page.heading("Would more sequence help?");
        page.figure(
                "widths",
                Charts.scatter(
                        List.of(new Charts.Line("nodes", means, widths)),
                        false,
                        List.of(new Charts.Line("fit", new double[] {0, oldest}, new double[] {0, slope * oldest})),
                        "Mean " + page.ageTitle().replace("Age", "age"),
                        "Width of the 95% HPD interval"),
                "With endless data, all nodes would lie on one line through the origin. This line has the slope "
                        + Numbers.rounded(slope, 2) + ", and explains " + Math.max(0, Math.round(100 * explained))
                        + "% of the variance. "
                        + (explained >= SATURATED
                                ? "So more sequence would help little, and better calibrations would."
                                : "So more loci could narrow the intervals, although under a relaxed clock only with clocks of their own."));
    }

    void addChains() {
        Sheet parameters = page.sheet("parameters.tsv");
        if (!Files.exists(page.folder.resolve("chain-1.log"))) {
            return;
        }
        Map<?, ?> result = Page.map(page.manifest, "result");
        Map<?, ?> figures = result.containsKey("sample") ? Page.map(result, "sample") : result;
        if (figures.get("lowest_ess") instanceof Number ess) {
            page.findings.add("The lowest ESS is " + ess.longValue() + ", for " + figures.get("slowest")
                    + (figures.get("highest_rhat") instanceof Number rhat
                            ? ", and the highest R-hat is " + Numbers.fixed(rhat.doubleValue(), 3)
                            : "")
                    + ".");
        }
        if (Page.map(figures, "approximation").get("sd_error") instanceof Number error) {
            page.doubts.add("The likelihood was approximated, and its log is off with an SD of "
                    + Numbers.rounded(error.doubleValue(), 2) + ". Over 1 is too rough to rely on.");
        }
        List<TraceLog> logs = page.job.inputs().expand(page.folder, "chain-*.log").stream()
                .limit(4)
                .map(file -> TraceLog.read(file, page.job))
                .toList();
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
                        name + ", ESS " + requireNonNull(essOf.get(name)).longValue(),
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
