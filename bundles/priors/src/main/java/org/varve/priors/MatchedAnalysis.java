package org.varve.priors;

import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.model.Analysis;
import org.varve.api.model.AnalysisRequest;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.api.model.TreeSpace;
import org.varve.phylo.Constraint;
import org.varve.phylo.Topology;
import org.varve.runs.SafeFiles;
import org.varve.text.NexusWriter;
import org.varve.text.TextTable;

/** Writes an analysis that is another with its calibrations replaced. */
final class MatchedAnalysis {
    static final String FILE = "analysis.toml";

    private static final Set<String> PATHS = Set.of("alignment", "tips", "tree");

    /** Tips are placed by the given tree, and may be left out as calibrations are. So with them these settings stay. */
    private static final Set<String> OF_TIPS = Set.of("tree", "outgroup", AnalysisRequest.WITHOUT);

    private static final Set<String> REPLACED = Set.of(
            "tree",
            "outgroup",
            "calibrations",
            AnalysisRequest.WITHOUT,
            AnalysisRequest.PLACE,
            AnalysisRequest.ONLY,
            AnalysisRequest.CHECKPOINTS);

    private MatchedAnalysis() {}

    static void write(Path folder, AnalysisRequest request, Analysis original, Chronology matched) {
        Topology topology = matched.topology();
        Map<String, List<String>> settings = new LinkedHashMap<>();
        if (request.file() != null) {
            settings.put(AnalysisRequest.BASE, List.of(relative(folder, request, request.file())));
        }
        boolean keepsTree = !original.model().tipTable().isEmpty();
        request.overrides().forEach((key, values) -> {
            if ((!REPLACED.contains(key) || (keepsTree && OF_TIPS.contains(key))) && !key.startsWith("cladeage.")) {
                settings.put(
                        key,
                        PATHS.contains(key)
                                ? values.stream()
                                        .map(path -> relative(folder, request, path))
                                        .toList()
                                : values);
            }
        });
        // The factors hold for the tree prior that they were fitted under, so its defaults must not follow the new
        // densities.
        settings.putAll(original.inherited());

        REPLACED.stream()
                .filter(key -> !(keepsTree && OF_TIPS.contains(key)))
                .sorted()
                .forEach(key -> settings.put(key, List.of()));
        settings.put("calibrations", List.of("calibrations.tsv"));
        TreeSpace trees = original.model().trees();
        if (!trees.fixed()) {
            // What the tree and the table implied is now said outright.
            settings.put(
                    "constraints",
                    trees.constraint().conjuncts().stream()
                            .map(Constraint::text)
                            .toList());
        }
        if (!keepsTree
                && (trees.fixed()
                        || matched.hasTies()
                        || original.model().partitions().isEmpty())) {
            settings.put("tree", List.of("tree.nwk"));
            SafeFiles.replace(folder.resolve("tree.nwk"), newick(matched, trees.fixed()));
        }
        // The tree's labels and the rows that were left out are not written again, so their names are declared.
        matched.relativeAges().stream()
                .flatMap(pair -> Stream.of(pair.older(), pair.younger()))
                .filter(node -> topology.taxa().indexOf(node.clade()) < 0
                        && matched.calibrations().stream()
                                .noneMatch(row -> row.clade().equals(node.clade())))
                .forEach(node -> {
                    BitSet given = node.ancestor().taxa();
                    settings.put(
                            "clades." + node.clade(),
                            topology.taxa()
                                    .names(trees.fixed() ? topology.clade(topology.commonAncestor(given)) : given));
                });
        StringBuilder toml = new StringBuilder(
                "# Written by 'varve priors --match'. The calibrations are reweighted for these trees and this tree prior.\n");
        settings.forEach((key, values) -> {
            String items = values.stream().map(MatchedAnalysis::quote).collect(Collectors.joining(", "));
            String[] parts = key.split("\\.", 2);
            toml.append(parts[0])
                    .append(parts.length > 1 ? "." + quote(parts[1]) : "")
                    .append(" = ")
                    .append(values.size() == 1 ? items : "[" + items + "]")
                    .append('\n');
        });

        TextTable table = new TextTable("clade", "taxa", "mrca", "node", "density");
        for (Calibration calibration : matched.calibrations()) {
            BitSet given = calibration.ancestor().taxa();
            boolean whole = trees.fixed() || given.cardinality() == 1;
            String taxa = topology.taxa().names(whole ? topology.clade(topology.commonAncestor(given)) : given).stream()
                    .map(NexusWriter::quote)
                    .collect(Collectors.joining(", ", "", ","));
            table.add(
                    calibration.clade(),
                    whole ? taxa : "",
                    whole ? "" : taxa,
                    calibration.stem() ? "stem" : "crown",
                    calibration.expression());
        }
        SafeFiles.replace(folder.resolve("calibrations.tsv"), table.tsv());
        SafeFiles.replace(folder.resolve(FILE), toml.toString());
    }

    /** The tree with its ties. Of one that is not fixed, only the tied nodes and the root are written. */
    private static String newick(Chronology matched, boolean fixed) {
        Topology topology = matched.topology();
        int[] owners = matched.owners();
        Set<Integer> tied = IntStream.range(0, owners.length)
                .filter(node -> owners[node] != node)
                .mapToObj(node -> owners[node])
                .collect(Collectors.toSet());
        Map<Integer, String> open = new HashMap<>();
        for (int node = 0; node < owners.length; node++) {
            String label = tied.contains(owners[node]) ? "#" + owners[node] : "";
            String below = topology.isTip(node)
                    ? NexusWriter.quote(topology.taxa().name(node))
                    : open.remove(topology.left(node)) + "," + open.remove(topology.right(node));
            boolean written = !topology.isTip(node) && (fixed || !label.isEmpty() || node == topology.root());
            open.put(node, written ? "(" + below + ")" + label : below);
        }
        return open.get(topology.root()) + ";\n";
    }

    private static String relative(Path folder, AnalysisRequest request, String path) {
        return folder.relativize(request.directory().resolve(path).normalize()).toString();
    }

    private static String quote(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }
}
