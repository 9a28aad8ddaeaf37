package org.varve.simulation;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.phylo.Alphabet;
import org.varve.phylo.Topology;
import org.varve.runs.SafeFiles;
import org.varve.text.NexusWriter;
import org.varve.text.TextTable;

/** Writes a simulated alignment, and the truth behind it. */
final class SimulationFiles {
    private SimulationFiles() {}

    /** Returns the names of the files. */
    static List<String> write(Path folder, Truth truth, long seed) {
        Topology topology = truth.topology();
        Map<String, String> files = new LinkedHashMap<>();
        IntFunction<String> names = tip -> NexusWriter.quote(topology.taxa().name(tip));
        Map<Alphabet, List<Integer>> byAlphabet = IntStream.range(
                        0, truth.segments().size())
                .boxed()
                .collect(Collectors.groupingBy(
                        index -> truth.segments().get(index).alphabet(), LinkedHashMap::new, Collectors.toList()));
        byAlphabet.forEach((alphabet, segments) -> files.putAll(AlignmentFiles.of(
                byAlphabet.size() == 1
                        ? "alignment"
                        : "alignment-" + alphabet.label().toLowerCase(Locale.ROOT),
                truth,
                segments,
                seed)));
        files.put(
                "lengths.nwk",
                NexusWriter.newick(
                                topology,
                                names,
                                branch -> truth.segments().get(0).lengths()[branch],
                                node -> "") + "\n");
        if (truth.ages().length > 0) {
            files.put(
                    "times.nwk",
                    NexusWriter.newick(
                                    topology,
                                    names,
                                    branch -> truth.ages()[topology.parent(branch)] - truth.ages()[branch],
                                    node -> "")
                            + "\n");
        }
        if (!truth.values().isEmpty()) {
            record Row(String quantity, Object value) {}
            files.put(
                    "truth.tsv",
                    TextTable.ofRecords(truth.values().entrySet().stream()
                                    .map(entry -> new Row(entry.getKey(), entry.getValue()))
                                    .toList())
                            .tsv());
        }
        files.forEach((name, text) -> SafeFiles.replace(folder.resolve(name), text));
        return List.copyOf(files.keySet());
    }
}
