package org.varve.sensitivity;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Model;
import org.varve.api.sampling.Runner;
import org.varve.statistics.Sample;
import org.varve.text.Numbers;
import org.varve.text.TextTable;

/** The ages of the baseline's nodes in every run. */
final class Comparison {
    /** A larger tree is shown by its named nodes alone. */
    private static final int MOST_ROWS = 40;

    /** One node in one run. The shift is from the baseline's mean, and is also given in its posterior SDs. */
    record Age(
            String variant,
            String clade,
            double mean,
            double sd,
            double hpdLow,
            double hpdHigh,
            double shift,
            double shiftInSd) {}

    /** One run, with the node that it moves most. */
    record Run(String variant, String folder, String mostMoved, double shiftInSd) {}

    final List<Age> ages = new ArrayList<>();
    final List<Run> runs = new ArrayList<>();
    final TextTable sideBySide;

    /** The first result is the baseline. */
    Comparison(List<String> names, List<Runner.Result> results) {
        Runner.Result baseline = results.get(0);
        List<List<String>> cells = baseline.nodes().stream()
                .<List<String>>map(node -> new ArrayList<>(List.of(node.label())))
                .toList();
        for (int run = 0; run < results.size(); run++) {
            Runner.Result result = results.get(run);
            Run largest = new Run(names.get(run), String.valueOf(result.folder().getFileName()), "", 0);
            for (int row = 0; row < cells.size(); row++) {
                Runner.Node node = baseline.nodes().get(row);
                double[] draws = match(
                                baseline.analysis().model(),
                                withoutLostFossils(
                                        baseline, node, result.analysis().model()),
                                result.analysis().model())
                        .map(result::ages)
                        .orElse(new double[0]);
                if (draws.length == 0) {
                    cells.get(row).add("not in this tree");
                    continue;
                }
                Sample before = new Sample(baseline.ages(node.ancestor()));
                Sample sample = new Sample(draws);
                double shift = sample.mean() - before.mean();
                Age age = new Age(
                        names.get(run),
                        node.label(),
                        sample.mean(),
                        sample.sd(),
                        sample.hpd().min(),
                        sample.hpd().max(),
                        shift,
                        shift / before.sd());
                ages.add(age);
                cells.get(row)
                        .add(Numbers.rounded(age.mean, 4) + " (" + Numbers.rounded(age.hpdLow, 4) + "-"
                                + Numbers.rounded(age.hpdHigh, 4) + ")");
                if (Math.abs(age.shiftInSd) > Math.abs(largest.shiftInSd)) {
                    largest = new Run(largest.variant, largest.folder, node.label(), age.shiftInSd);
                }
            }
            runs.add(largest);
        }
        sideBySide =
                new TextTable(Stream.concat(Stream.of("clade"), names.stream()).toArray(String[]::new));
        IntStream.range(0, cells.size())
                .filter(row ->
                        cells.size() <= MOST_ROWS || baseline.nodes().get(row).named())
                .forEach(row -> sideBySide.add(cells.get(row).toArray(String[]::new)));
    }

    private static BitSet othersIn(Model model, Ancestor node) {
        BitSet others = model.topology().clade(node.in(model.topology()));
        others.andNot(node.taxa());
        others.and(model.tipTable().living(model.tips()));
        return others;
    }

    /** A node outlives the fossils that another analysis leaves out, if its other taxa had it as their ancestor in every draw. */
    private static Runner.Node withoutLostFossils(Runner.Result baseline, Runner.Node node, Model other) {
        Model model = baseline.analysis().model();
        BitSet taxa = (BitSet) node.ancestor().taxa().clone();
        model.tipTable().fossils().stream()
                .filter(tip -> other.taxa().indexOf(model.taxa().name(tip.taxon())) < 0)
                .forEach(tip -> taxa.clear(tip.taxon()));
        Ancestor rest = new Ancestor(taxa, node.ancestor().stem());
        return !rest.equals(node.ancestor())
                        && taxa.cardinality() > 1
                        && Arrays.equals(baseline.ages(rest), baseline.ages(node.ancestor()))
                ? new Runner.Node(node.label(), node.named(), rest)
                : node;
    }

    /**
     * The common ancestor of the same taxa, which between two fixed topologies must have no others but fossils; or else the node that the
     * same calibration dates.
     */
    static Optional<Ancestor> match(Model baseline, Runner.Node node, Model other) {
        int[] tips = baseline.taxa().names(node.ancestor().taxa()).stream()
                .mapToInt(other.taxa()::indexOf)
                .toArray();
        if (Arrays.stream(tips).allMatch(tip -> tip >= 0)) {
            Ancestor same = new Ancestor(
                    Arrays.stream(tips).collect(BitSet::new, BitSet::set, BitSet::or),
                    node.ancestor().stem());
            if (!baseline.trees().fixed()
                    || !other.trees().fixed()
                    || othersIn(other, same).isEmpty()) {
                return Optional.of(same);
            }
        }
        List<String> labels = List.of(node.label().split("; ", -1));
        List<Ancestor> dated = other.calibrations().stream()
                .filter(calibration -> labels.contains(calibration.label()))
                .map(calibration -> other.trees().fixed()
                        ? Ancestor.of(other.topology(), other.chronology().node(calibration))
                        : calibration.ancestor())
                .distinct()
                .toList();
        return dated.size() == 1 ? Optional.of(dated.get(0)) : Optional.empty();
    }
}
