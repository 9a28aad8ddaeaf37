package org.varve.dating.folder;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.model.Model;
import org.varve.api.model.TreePrior;
import org.varve.dating.summary.Draws;
import org.varve.dating.summary.Estimate;
import org.varve.dating.summary.FossilRule;
import org.varve.dating.summary.NodeAge;
import org.varve.dating.summary.SummaryNodes;
import org.varve.domain.samples.CladeCensus;
import org.varve.statistics.Sample;
import org.varve.text.Inline;
import org.varve.text.Spelling;

/** The tables of a run with fossil tips, and what a reader must know of those. */
record FossilTables(Draws draws, SummaryNodes summary, boolean converged, int targetEss) {
    /** A row of tips.tsv. Its ESS is that of the age. */
    record TipRow(
            String taxon,
            double mean,
            double sd,
            double hpdLow,
            double hpdHigh,
            double ess,
            double ancestor,
            double min,
            double max,
            String site,
            boolean wanders,
            boolean converged) {}

    /** A row of attachments.tsv. */
    record AttachmentRow(String taxon, double probability, double ancestor, String clade, String taxa) {}

    /** A row of rates.tsv. The oldest epoch ends at the mean age of the root, or of the origin. */
    record RateRow(
            double from, double to, String rate, @Inline Estimate.Figures figures) {}

    Stream<TipRow> tips() {
        return summary.fossils.all.stream()
                .map(fossil -> new TipRow(
                        fossil.name(),
                        fossil.age().mean(),
                        fossil.age().sd(),
                        fossil.age().hpd().min(),
                        fossil.age().hpd().max(),
                        fossil.age().mixing().ess(),
                        fossil.ancestor(),
                        fossil.tip().range().min(),
                        fossil.tip().range().max(),
                        fossil.tip().site(),
                        fossil.wanders(),
                        converged && FossilRule.isMet(fossil.mixing(), targetEss)));
    }

    Stream<AttachmentRow> attachments() {
        Model model = draws.layout.model;
        Map<List<String>, String> labels = new HashMap<>();
        summary.nodes.forEach(node -> labels.putIfAbsent(node.taxa(), node.label()));
        return summary.fossils.all.stream()
                .filter(any -> !model.trees().fixed())
                .flatMap(fossil -> fossil.places().stream().map(place -> {
                    List<String> taxa = model.taxa().names(place.taxa());
                    return new AttachmentRow(
                            fossil.name(),
                            place.probability(),
                            place.ancestor(),
                            taxa.size() == 1 ? taxa.get(0) : labels.getOrDefault(taxa, ""),
                            CladeCensus.cell(taxa));
                }));
    }

    Stream<RateRow> rates() {
        Model model = draws.layout.model;
        if (!model.isDated() || !model.chronology().treePrior().hasSampledAncestors()) {
            return Stream.empty();
        }
        int count = model.chronology().parameters().size();
        List<List<List<TreePrior.Epoch>>> epochs = draws.draws().stream()
                .map(chain -> chain.stream()
                        .map(draw -> model.chronology().treePrior().epochs(Arrays.copyOf(draw.values(), count)))
                        .toList())
                .toList();
        double oldest = new Sample(draws.pooled(draws.layout.parameters.getOrDefault(
                        TreePrior.ORIGIN, draws.layout.age(model.topology().root()))))
                .mean();
        Map<String, ToDoubleFunction<TreePrior.Epoch>> rates = new LinkedHashMap<>();
        rates.put("speciation", TreePrior.Epoch::speciation);
        rates.put("extinction", TreePrior.Epoch::extinction);
        rates.put("fossil_sampling", TreePrior.Epoch::fossilSampling);
        rates.put("diversification", epoch -> epoch.speciation() - epoch.extinction());
        List<TreePrior.Epoch> first = epochs.get(0).get(0);
        return IntStream.range(0, first.size())
                .boxed()
                .flatMap(k -> rates.entrySet().stream()
                        .map(rate -> new RateRow(
                                first.get(k).from(),
                                k + 1 < first.size()
                                        ? first.get(k).to()
                                        : Math.max(oldest, first.get(k).from()),
                                rate.getKey(),
                                Estimate.of(epochs.stream()
                                                .map(chain -> chain.stream()
                                                        .mapToDouble(draw ->
                                                                rate.getValue().applyAsDouble(draw.get(k)))
                                                        .toArray())
                                                .toArray(double[][]::new))
                                        .figures())));
    }

    /** Whether a row of ages.tsv may be called converged. */
    boolean isConverged(NodeAge node) {
        return converged
                && (draws.layout.model.tipTable().isEmpty()
                        || FossilRule.isMet(node.estimate().mixing(), targetEss));
    }

    List<String> findings() {
        List<String> wandering =
                tips().filter(TipRow::wanders).map(TipRow::taxon).toList();
        List<String> slow = Stream.concat(
                        tips().filter(tip -> !tip.converged).map(TipRow::taxon),
                        summary.nodes.stream()
                                .filter(node -> !isConverged(node))
                                .map(node -> "the node " + node.label()))
                .toList();
        List<String> findings = new ArrayList<>();
        if (!wandering.isEmpty()) {
            findings.add("These fossils wander, with no one branch in half of the trees: " + Spelling.list(wandering)
                    + ". Their places in summary.tree mean little; attachments.tsv has the others.");
        }
        if (converged && !slow.isEmpty()) {
            findings.add("The run did not wait for " + Spelling.list(slow)
                    + ", whose figures are rougher than the stopping rule asks, and are marked as not converged."
                    + " A higher --ess gives them more time.");
        }
        return findings;
    }
}
