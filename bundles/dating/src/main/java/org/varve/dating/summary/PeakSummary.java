package org.varve.dating.summary;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.varve.api.density.Range;
import org.varve.api.sampling.Peaks;
import org.varve.statistics.MonteCarlo;
import org.varve.text.Numbers;

/** The peaks that a run's draws show, in its ages and in its topologies. */
public final class PeakSummary {
    private static final String UNWEIGHED = ", which this run could not weigh";
    private static final double LEAST_SHOWN = 0.005;
    private static final double LEAST_ESS = 20;
    private static final int MOST_SENTENCES = 6;

    /**
     * A row of peaks.tsv.
     *
     * @param clade the node whose age has the peak, or "whole posterior" for one that the search found
     * @param probability NaN if the peaks could not be weighed
     */
    public record Row(
            String clade,
            int peak,
            double probability,
            double standardError,
            double mean,
            double hpdLow,
            double hpdHigh,
            String description) {}

    public final List<Row> rows = new ArrayList<>();
    public final List<String> sentences = new ArrayList<>();
    private final boolean weighed;

    public PeakSummary(Draws draws, List<NodeAge> nodes, Verdict verdict) {
        weighed = verdict.unweighed().isEmpty()
                && verdict.weights().stream().allMatch(weight -> weight.share().ess() >= LEAST_ESS);
        List<NodeAge> peaked = nodes.stream()
                .filter(node -> !node.modes().isEmpty())
                .sorted(Comparator.comparing(node -> !node.named()))
                .toList();
        Peaks found = draws.layout.peaks;
        if (!weighed || peaked.isEmpty() || found.differInTopology()) {
            addFound(draws, found);
        }
        int told = 0;
        for (NodeAge node : peaked) {
            List<String> parts = new ArrayList<>();
            for (Mode mode : node.modes()) {
                add(node.label(), parts.size(), mode.share(), mode.mean(), mode.hpd(), "");
                parts.add("at " + Numbers.rounded(mode.mean(), 3) + " ("
                        + Numbers.rounded(mode.hpd().min(), 3) + " to "
                        + Numbers.rounded(mode.hpd().max(), 3) + ")" + weight(mode.share()));
            }
            if (told == 0 || (node.named() && told < MOST_SENTENCES)) {
                sentences.add("The age of " + node.label() + " has " + parts.size() + " peaks"
                        + (weighed ? "" : UNWEIGHED) + ": " + String.join("; ", parts) + ".");
                told++;
            }
        }
        if (told > 0) {
            sentences.add((peaked.size() > told
                            ? "peaks.tsv has the peaks of all " + peaked.size() + " ages that have several. "
                            : "")
                    + "A mean and one interval are no summary of several peaks: quote each peak with its probability.");
        }
    }

    private void addFound(Draws draws, Peaks found) {
        Map<Integer, MonteCarlo> shares = new LinkedHashMap<>();
        IntStream.range(0, found.count())
                .forEach(peak -> shares.put(peak, MonteCarlo.of(StoppingRule.indicator(draws, peak))));
        shares.values().removeIf(share -> weighed && share.mean() < LEAST_SHOWN);
        if (shares.size() > 1) {
            List<String> parts = new ArrayList<>();
            shares.forEach((peak, share) -> {
                add(
                        "whole posterior",
                        parts.size(),
                        share,
                        Double.NaN,
                        new Range(Double.NaN, Double.NaN),
                        found.describe(peak));
                parts.add("one with " + found.describe(peak) + weight(share));
            });
            sentences.add("The posterior has " + parts.size() + " peaks"
                    + (weighed ? "" : UNWEIGHED) + ": " + String.join("; ", parts) + "."
                    + (found.differInTopology()
                            ? " The summary tree shows only one of them: the sequences, or their genes, disagree about the topology."
                            : ""));
        }
    }

    private void add(String clade, int earlier, MonteCarlo share, double mean, Range hpd, String description) {
        rows.add(new Row(
                clade,
                earlier + 1,
                weighed ? share.mean() : Double.NaN,
                weighed ? share.standardError() : Double.NaN,
                mean,
                hpd.min(),
                hpd.max(),
                description));
    }

    private String weight(MonteCarlo share) {
        return weighed
                ? ", with the probability " + Numbers.fixed(share.mean(), 3) + " ± "
                        + Numbers.fixed(share.standardError(), 3)
                : "";
    }
}
