package org.varve.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.phylo.Tree;
import org.varve.statistics.Sample;
import org.varve.text.Numbers;

/** What a report says of one sample of trees: its tree, its ages and its calibrations. */
record SampleSections(Page page) {

    /** Beyond this, the intervals are as narrow as the calibrations let them be (Yang and Rannala 2006). */
    private static final double SATURATED = 0.9;

    void addTree() {
        page.tree("summary.tree").ifPresent(this::addTree);
    }

    private void addTree(Tree tree) {
        Sheet ages = page.sheet("ages.tsv");
        Sheet clades = page.sheet("clades.tsv");
        String support = clades.isEmpty()
                ? ""
                : " The tree has the maximum clade credibility, and probabilities under 0.95 are shown.";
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
            page.conclude(clades.where(row -> row.number("probability") >= 0.95)
                            .rows()
                            .size() + " clades have a probability of 0.95 or more, and " + doubtful
                    + " more have over 0.5.");
            page.table(clades, "Clade probabilities", "probability", "standard_error", "taxa");
        }
        if (!ages.isEmpty()) {
            addCalibrations(page.sheet("calibrations.tsv"), ages);
            // Fossil tips bound some ages closely at any amount of sequence.
            if (!isPriorOnly()
                    && page.converged
                    && ages.rows().size() > 2
                    && page.sheet("tips.tsv").isEmpty()) {
                addWidths(ages);
            }
        }
    }

    private boolean isPriorOnly() {
        return "none".equals(Page.map(page.manifest, "settings").get("likelihood"));
    }

    private void addAges(Tree tree, Sheet ages, String support) {
        boolean priorOnly = isPriorOnly();
        String start = priorOnly ? "Under the prior alone, without the sequences, the " : "The ";
        String means = (priorOnly ? "Prior" : "Posterior") + " mean ages";
        page.conclude(start + "root's age is " + age(ages.rows().get(0)));
        addChronogram(
                "chronogram",
                tree,
                ages.where(row -> !row.text("tree").equals("living")),
                "Node ages",
                means + ". Nodes have the table's numbers, which are MCMCTree's for a tree in this order." + support);
        page.tree("living.tree").ifPresent(living -> {
            Sheet own = ages.where(row -> row.text("tree").matches("living|both"));
            NodeNumbers numbers = new NodeNumbers(living);
            own.rows().stream()
                    .filter(row -> numbers.node(row.text("taxa"))
                            .equals(Optional.of(living.nodes().size() - 1)))
                    .findFirst()
                    .ifPresent(crown ->
                            page.conclude(start + "age of the living taxa's common ancestor is " + age(crown)));
            page.heading("The living taxa");
            addChronogram(
                    "living",
                    living,
                    own,
                    "Ages of the living taxa's clades",
                    means
                            + " in the same trees without their fossils. These do not depend on where a fossil is drawn. This tree has its own node numbers.");
        });
    }

    private String age(Sheet.Row row) {
        return Digits.of(row, "mean") + (page.isInMa() ? " Ma" : "") + " (95% HPD " + Digits.of(row, "hpd_low") + " to "
                + Digits.of(row, "hpd_high") + ")" + (row.number("peaks") > 1 ? ", over several peaks." : ".");
    }

    /** A tree, and the table of its rows of ages.tsv. */
    private void addChronogram(String name, Tree tree, Sheet ages, String title, String caption) {
        NodeNumbers numbers = new NodeNumbers(tree);
        Map<String, Double> minima = new HashMap<>();
        page.sheet("calibrations.tsv").rows().stream()
                .filter(row -> row.number("minimum") > 0 && !row.text("density").startsWith("U("))
                .forEach(row -> minima.put(row.text("clade"), row.number("minimum")));
        Map<Integer, TreeFigure.Label> labels = new TreeMap<>();
        List<Sheet.Row> numbered = new ArrayList<>();
        for (Sheet.Row row : ages.rows()) {
            // A row past those of the tree's own nodes, such as a stem's, has no place in it.
            Optional<Integer> node = numbers.node(row.text("taxa"))
                    .filter(one -> !tree.nodes().get(one).isTip() && !labels.containsKey(one));
            List<String> own = List.of(row.text("clade").split("; ", -1));
            node.ifPresent(one -> labels.put(
                    one,
                    new TreeFigure.Label(
                            numbers.number(one),
                            numbers.name(row.text("clade")),
                            own.stream()
                                    .filter(minima::containsKey)
                                    .map(minima::get)
                                    .toList())));
            numbered.add(row.with(
                    "node",
                    node.map(one -> Integer.toString(numbers.number(one))).orElse("")));
        }
        numbered.sort(Comparator.comparingDouble(row -> row.number("node")));
        page.figure(name, TreeFigure.chronogram(tree, labels, page.isInMa()), caption);
        page.table(
                new Sheet(
                        ages.file(),
                        Stream.concat(Stream.of("node"), ages.columns().stream())
                                .toList(),
                        numbered),
                title,
                "node",
                "clade",
                "mean",
                "hpd_low",
                "hpd_high",
                "prior_mean",
                ages.texts("probability").stream().allMatch("1"::equals) ? "" : "probability",
                "ess",
                "rhat",
                "note");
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
        Map<String, Sheet.Row> posteriors = new HashMap<>();
        ages.rows()
                .forEach(row -> List.of(row.text("clade").split("; ", -1)).forEach(name -> posteriors.put(name, row)));
        page.table(
                calibrations.map(row -> {
                    Sheet.Row age = posteriors.get(row.text("clade"));
                    return age == null ? row : row.with("posterior_ess", age.text("ess"));
                }),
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
        page.doubts.addAll(Doubts.of(calibrations, ages, page.converged, page.myr()));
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
}
