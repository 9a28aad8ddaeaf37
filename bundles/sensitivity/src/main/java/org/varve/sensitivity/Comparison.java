package org.varve.sensitivity;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.api.sampling.Runner;
import org.varve.domain.NodeNames;
import org.varve.phylo.Topology;
import org.varve.statistics.Sample;
import org.varve.text.Json;
import org.varve.text.Numbers;
import org.varve.text.TextTable;

/** The ages of the baseline's nodes in every run. */
final class Comparison {
    /** A larger tree is shown by its named nodes alone. */
    private static final int MOST_ROWS = 40;

    /** One row per node and run. */
    final List<Map<String, Object>> ages = new ArrayList<>();

    /** One row per run, with the node that it moves most. */
    final List<Map<String, Object>> runs = new ArrayList<>();

    final TextTable sideBySide;

    /** The first result is the baseline. */
    Comparison(List<String> names, List<Runner.Result> results) {
        Chronology baseline = results.get(0).analysis().model().chronology();
        Topology topology = baseline.topology();
        NodeNames labels = new NodeNames(baseline);
        int[] nodes = Arrays.stream(topology.preorder(topology.root()))
                .filter(node -> !topology.isTip(node))
                .toArray();
        Map<Integer, List<String>> cells = new LinkedHashMap<>();
        for (int run = 0; run < results.size(); run++) {
            Runner.Result result = results.get(run);
            Map<String, Object> largest = Json.object(
                    "variant",
                    names.get(run),
                    "folder",
                    String.valueOf(result.folder().getFileName()),
                    "most_moved",
                    "",
                    "shift_in_sd",
                    0.0);
            double largestShift = 0;
            for (int node : nodes) {
                List<String> row = cells.computeIfAbsent(node, key -> new ArrayList<>(List.of(labels.label(node))));
                int match = match(baseline, node, result.analysis().model().chronology());
                if (match < 0) {
                    row.add("not in this tree");
                    continue;
                }
                Sample before = new Sample(results.get(0).ages(Ancestor.of(topology, node)));
                Sample age = new Sample(
                        result.ages(Ancestor.of(result.analysis().model().topology(), match)));
                double shift = (age.mean() - before.mean()) / before.sd();
                row.add(Numbers.rounded(age.mean(), 4) + " ("
                        + Numbers.rounded(age.hpd().min(), 4) + "-"
                        + Numbers.rounded(age.hpd().max(), 4) + ")");
                ages.add(Json.object(
                        "variant",
                        names.get(run),
                        "clade",
                        labels.label(node),
                        "mean",
                        age.mean(),
                        "sd",
                        age.sd(),
                        "hpd_low",
                        age.hpd().min(),
                        "hpd_high",
                        age.hpd().max(),
                        "shift",
                        age.mean() - before.mean(),
                        "shift_in_sd",
                        shift));
                if (Math.abs(shift) > largestShift) {
                    largestShift = Math.abs(shift);
                    largest.putAll(Map.of("most_moved", labels.label(node), "shift_in_sd", shift));
                }
            }
            runs.add(largest);
        }
        sideBySide =
                new TextTable(Stream.concat(Stream.of("clade"), names.stream()).toArray(String[]::new));
        cells.forEach((node, row) -> {
            if (nodes.length <= MOST_ROWS || labels.isNamed(node)) {
                sideBySide.add(row.toArray(String[]::new));
            }
        });
    }

    /** The node with the same descendants or, on another topology, the one that the same calibration dates; or -1. */
    private static int match(Chronology baseline, int node, Chronology other) {
        Topology topology = other.topology();
        int[] tips = baseline.topology().taxa().names(baseline.topology().clade(node)).stream()
                .mapToInt(topology.taxa()::indexOf)
                .toArray();
        if (Arrays.stream(tips).allMatch(tip -> tip >= 0)) {
            int ancestor = topology.commonAncestor(Arrays.stream(tips).collect(BitSet::new, BitSet::set, BitSet::or));
            if (topology.tipCount(ancestor) == tips.length) {
                return ancestor;
            }
        }
        Set<String> labels = baseline.calibrations().stream()
                .filter(calibration -> baseline.node(calibration) == node)
                .map(Calibration::label)
                .collect(Collectors.toSet());
        int[] dated = other.calibrations().stream()
                .filter(calibration -> labels.contains(calibration.label()))
                .mapToInt(other::node)
                .distinct()
                .toArray();
        return dated.length == 1 ? dated[0] : -1;
    }
}
