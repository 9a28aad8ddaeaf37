package org.varve.priors;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.api.model.Analysis;
import org.varve.api.model.AnalysisRequest;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.phylo.Topology;
import org.varve.runs.SafeFiles;
import org.varve.text.NexusWriter;
import org.varve.text.TextTable;

/** Writes an analysis that is another with its calibrations replaced. */
final class MatchedAnalysis {
    static final String FILE = "analysis.toml";

    private static final Set<String> PATHS = Set.of("alignment");
    private static final Set<String> REPLACED = Set.of(
            "tree",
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
        request.overrides().forEach((key, values) -> {
            if (!REPLACED.contains(key) && !key.startsWith("cladeage.")) {
                settings.put(
                        key,
                        PATHS.contains(key)
                                ? values.stream()
                                        .map(path -> relative(folder, request, path))
                                        .toList()
                                : values);
            }
        });
        REPLACED.stream().sorted().forEach(key -> settings.put(key, List.of()));
        settings.putAll(Map.of("tree", List.of("tree.nwk"), "calibrations", List.of("calibrations.tsv")));
        // The factors hold for the tree prior that they were fitted under, so its defaults must not follow the new
        // densities.
        settings.putAll(original.inherited());
        StringBuilder toml = new StringBuilder(
                "# Written by 'varve priors --match'. The calibrations are reweighted for this tree and this tree prior.\n");
        settings.forEach((key, values) -> {
            String items = values.stream().map(MatchedAnalysis::quote).collect(Collectors.joining(", "));
            String[] parts = key.split("\\.", 2);
            toml.append(parts[0])
                    .append(parts.length > 1 ? "." + quote(parts[1]) : "")
                    .append(" = ")
                    .append(values.size() == 1 ? items : "[" + items + "]")
                    .append('\n');
        });

        TextTable table = new TextTable("clade", "taxa", "node", "density");
        for (Calibration calibration : matched.calibrations()) {
            String taxa =
                    topology
                            .taxa()
                            .names(topology.clade(topology.commonAncestor(
                                    calibration.ancestor().taxa())))
                            .stream()
                            .map(NexusWriter::quote)
                            .collect(Collectors.joining(", ", "", ","));
            table.add(calibration.clade(), taxa, calibration.stem() ? "stem" : "crown", calibration.expression());
        }
        int[] owners = matched.owners();
        Set<Integer> tied = IntStream.range(0, owners.length)
                .filter(node -> owners[node] != node)
                .mapToObj(node -> owners[node])
                .collect(Collectors.toSet());
        String tree = NexusWriter.newick(
                topology,
                tip -> NexusWriter.quote(topology.taxa().name(tip)),
                branch -> Double.NaN,
                node -> tied.contains(owners[node]) ? "#" + owners[node] : "");
        SafeFiles.replace(folder.resolve("tree.nwk"), tree.replaceAll("\\)\\[&(#\\d+)]", ")$1") + "\n");
        SafeFiles.replace(folder.resolve("calibrations.tsv"), table.tsv());
        SafeFiles.replace(folder.resolve(FILE), toml.toString());
    }

    private static String relative(Path folder, AnalysisRequest request, String path) {
        return folder.relativize(request.directory().resolve(path).normalize()).toString();
    }

    private static String quote(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }
}
