package org.varve.report;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.varve.phylo.Tree;

/** What a report says of tips with ages: those ages, where the fossils attach, and the rates of their process. */
record FossilSections(Page page) {
    private static final int PLACES_PER_FOSSIL = 3;

    void add() {
        Sheet tips = page.sheet("tips.tsv");
        Sheet rates = page.sheet("rates.tsv");
        if (!tips.isEmpty()) {
            // Only a process with fossils has rates.
            addTips(
                    new Sheet(
                            tips.file(),
                            tips.columns(),
                            tips.rows().stream()
                                    .sorted(Comparator.comparingDouble(tip -> -tip.number("mean")))
                                    .toList()),
                    !rates.isEmpty());
        }
        if (!rates.isEmpty()) {
            addRates(rates);
        }
    }

    private void addTips(Sheet tips, boolean fossils) {
        page.heading(fossils ? "The fossils" : "The tips' ages");
        if (fossils || tips.rows().stream().anyMatch(tip -> tip.number("sd") > 0)) {
            page.figure(
                    "fossils",
                    FossilFigures.ages(tips, fossils, page.isInMa()),
                    "Each tip's age as it was stated, and as it was estimated."
                            + (fossils
                                    ? " On the right is the probability that it is a direct ancestor of another tip."
                                    : ""));
        }
        page.table(
                tips,
                "Tips",
                "taxon",
                "min",
                "max",
                "mean",
                "hpd_low",
                "hpd_high",
                fossils ? "ancestor" : "",
                "ess",
                fossils ? "wanders" : "");
        if (!fossils) {
            return;
        }
        List<String> ancestors = tips.where(tip -> tip.number("ancestor") > 0.5).texts("taxon");
        page.conclude(ancestors.size() + " of the " + tips.rows().size() + " fossils "
                + (ancestors.size() == 1 ? "is" : "are") + " more probably a direct ancestor of another tip than not.");
        addAttachments(page.sheet("attachments.tsv"));
    }

    private void addAttachments(Sheet attachments) {
        if (attachments.isEmpty()) {
            return;
        }
        Map<String, Sheet> byFossil = attachments.by(FossilFigures::name);
        List<String> shown = byFossil.keySet().stream()
                .sorted(Comparator.comparingDouble(fossil ->
                        byFossil.getOrDefault(fossil, attachments).rows().get(0).number("probability")))
                .limit(AttachmentFigure.MOST_FOSSILS)
                .toList();
        List<Sheet> places = shown.stream()
                .map(fossil -> byFossil.getOrDefault(fossil, attachments))
                .toList();
        Figure listed = Charts.rows(
                places.stream()
                        .flatMap(own -> own.rows().stream().limit(PLACES_PER_FOSSIL))
                        .map(place -> new Charts.Point(
                                Svg.shortened(FossilFigures.name(place), 22) + ": " + branch(place),
                                "",
                                place.number("probability")))
                        .toList(),
                "Probability",
                true);
        page.figure(
                "attachments",
                page.tree("living.tree")
                        .map(tree -> new Figure(onTree(tree, places), listed.narrow()))
                        .orElse(listed),
                "The probability that each fossil joins a branch, itself or as part of an extinct side group. A branch is named for the taxa below it,"
                        + " and the size of its mark is that probability. The least certain fossils come first"
                        + (shown.size() < byFossil.size() ? ", and the table has the others." : "."));
        page.table(attachments, "Where the fossils attach", "taxon", "probability", "ancestor", "clade", "taxa");
    }

    private static String branch(Sheet.Row place) {
        return place.text(place.text("clade").isEmpty() ? "taxa" : "clade").replace('_', ' ');
    }

    private static String onTree(Tree tree, List<Sheet> places) {
        NodeNumbers numbers = new NodeNumbers(tree);
        Map<Integer, String> clades = new HashMap<>();
        List<AttachmentFigure.Column> columns = places.stream()
                .map(own -> {
                    Map<Integer, Double> probabilities = new TreeMap<>();
                    own.rows()
                            .forEach(place -> numbers.node(place.text("taxa")).ifPresent(node -> {
                                probabilities.put(node, place.number("probability"));
                                clades.put(node, numbers.name(place.text("clade")));
                            }));
                    return new AttachmentFigure.Column(
                            FossilFigures.name(own.rows().get(0)), probabilities);
                })
                .toList();
        return AttachmentFigure.draw(
                tree,
                IntStream.range(0, tree.nodes().size())
                        .mapToObj(node -> tree.nodes().get(node).isTip()
                                ? tree.nodes().get(node).label()
                                : ("node " + numbers.number(node) + " " + clades.getOrDefault(node, "")).strip())
                        .map(name -> Svg.shortened(name.replace('_', ' '), 30))
                        .toList(),
                columns);
    }

    private void addRates(Sheet rates) {
        boolean constant = rates.by(row -> row.text("from")).size() == 1;
        String unit = "Events per lineage and " + (page.isInMa() ? "Myr" : "unit of time");
        page.heading(constant ? "The rates of the process" : "Rates through time");
        page.figure(
                "rates",
                constant
                        ? Charts.rows(
                                rates.rows().stream()
                                        .map(row -> new Charts.Point(
                                                row.text("rate").replace('_', ' '),
                                                "",
                                                row.number("mean"),
                                                row.number("hpd_low"),
                                                row.number("hpd_high")))
                                        .toList(),
                                unit,
                                false)
                        : FossilFigures.rates(rates, page.isInMa()),
                constant
                        ? "Means and 95% HPD intervals. The rates are constant: model.epochs would let them shift."
                        : unit + ": each epoch's mean and 95% HPD interval.");
        page.table(rates, "Rates", "rate", "from", "to", "mean", "hpd_low", "hpd_high", "ess");
    }
}
