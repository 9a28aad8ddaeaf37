package org.varve.report;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.domain.CladeNames;
import org.varve.phylo.Taxa;
import org.varve.phylo.Tree;
import org.varve.runs.Providers;
import org.varve.statistics.Sample;
import org.varve.text.NexusWriter;
import org.varve.text.Numbers;

/** What a report says of one sample of trees: its tree, its ages and its calibrations. */
record SampleSections(Page page) {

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
            page.conclude(clades.where(row -> row.number("probability") >= 0.95)
                            .rows()
                            .size() + " clades have a probability of 0.95 or more, and " + doubtful
                    + " more have over 0.5.");
            page.table(clades, "Clade probabilities", "probability", "standard_error", "taxa");
        }
    }

    private void addAges(Tree tree, Sheet ages, String support) {
        Sheet calibrations = page.sheet("calibrations.tsv");
        Taxa tips = tree.taxa();
        CladeNames names = new CladeNames(tips, "the tree");
        NodeNumbers numbers = new NodeNumbers(tree);
        Map<String, Double> minima = new HashMap<>();
        calibrations.rows().stream()
                .filter(row -> row.number("minimum") > 0 && !row.text("density").startsWith("U("))
                .forEach(row -> minima.put(row.text("clade"), row.number("minimum")));
        Map<Integer, TreeFigure.Label> labels = new TreeMap<>();
        List<Sheet.Row> numbered = new ArrayList<>();
        for (Sheet.Row row : ages.rows()) {
            // A row past those of the tree's own nodes, such as a stem's, has no place in it.
            Optional<Integer> node =
                    numbers.node(taxa(row.text("taxa"), names, tips)).filter(one -> !labels.containsKey(one));
            List<String> own = List.of(row.text("clade").split("; ", -1));
            node.ifPresent(one -> labels.put(
                    one,
                    new TreeFigure.Label(
                            numbers.number(one),
                            isAfterTips(row.text("clade"), tips) ? "" : row.text("clade"),
                            own.stream()
                                    .filter(minima::containsKey)
                                    .map(minima::get)
                                    .toList())));
            numbered.add(row.with(
                    "node",
                    node.map(one -> Integer.toString(numbers.number(one))).orElse("")));
        }
        boolean priorOnly = "none".equals(Page.map(page.manifest, "settings").get("likelihood"));
        String unit = page.isInMa() ? " Ma" : "";
        Sheet.Row root = ages.rows().get(0);
        page.conclude((priorOnly ? "Under the prior alone, without the sequences, the" : "The") + " root's age is "
                + Digits.of(root, "mean") + unit + " (95% HPD " + Digits.of(root, "hpd_low") + " to "
                + Digits.of(root, "hpd_high") + ")" + (root.number("peaks") > 1 ? ", over several peaks." : "."));
        page.figure(
                "chronogram",
                TreeFigure.chronogram(tree, labels, page.isInMa()),
                (priorOnly ? "Prior" : "Posterior")
                        + " mean ages. Nodes have the table's numbers, which are MCMCTree's for a tree in this order."
                        + support);
        page.table(
                new Sheet(
                        ages.file(),
                        Stream.concat(Stream.of("node"), ages.columns().stream())
                                .toList(),
                        numbered),
                "Node ages",
                "node",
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
        if (!priorOnly && page.converged && ages.rows().size() > 2) {
            addWidths(ages);
        }
    }

    /** A node without a name is called after two of its tips, which the tree shows anyway. */
    private static boolean isAfterTips(String clade, Taxa taxa) {
        return IntStream.range(0, clade.length())
                .anyMatch(i -> clade.charAt(i) == '+'
                        && taxa.indexOf(clade.substring(0, i)) >= 0
                        && taxa.indexOf(clade.substring(i + 1)) >= 0);
    }

    /** A name is in quotes only if it has a comma. */
    private static BitSet taxa(String cell, CladeNames names, Taxa all) {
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
        page.doubts.addAll(Doubts.of(calibrations, ages, page.converged, page.isInMa() ? " Myr" : ""));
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
