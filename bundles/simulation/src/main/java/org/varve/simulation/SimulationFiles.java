package org.varve.simulation;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.phylo.Alphabet;
import org.varve.phylo.Topology;
import org.varve.runs.SafeFiles;
import org.varve.statistics.Seeds;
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
        byAlphabet.forEach((alphabet, segments) -> addAlignment(
                files,
                byAlphabet.size() == 1
                        ? "alignment"
                        : "alignment-" + alphabet.label().toLowerCase(Locale.ROOT),
                truth,
                segments,
                seed));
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

    /** Some segments of one alphabet, in NEXUS and in FASTA. */
    private static void addAlignment(
            Map<String, String> files, String stem, Truth truth, List<Integer> segments, long seed) {
        Topology topology = truth.topology();
        StringBuilder[] sequences =
                Stream.generate(StringBuilder::new).limit(topology.tips()).toArray(StringBuilder[]::new);
        StringBuilder charsets = new StringBuilder();
        for (int index : segments) {
            Truth.Segment segment = truth.segments().get(index);
            int first = sequences[0].length() + 1;
            byte[][] states = SequenceEvolver.evolve(topology, segment, Seeds.stream(seed, "sites", index));
            for (int tip = 0; tip < states.length; tip++) {
                for (byte state : states[tip]) {
                    sequences[tip].append(segment.alphabet().letters().charAt(state));
                }
            }
            charsets.append("\tcharset ")
                    .append(NexusWriter.quote(segment.name()))
                    .append(" = ")
                    .append(first)
                    .append('-')
                    .append(sequences[0].length())
                    .append(";\n");
        }
        String title = "Simulated by Varve with the seed " + seed + ". These are not real data.";
        StringBuilder nexus = new StringBuilder("#NEXUS\n[" + title + "]\n\nbegin data;\n\tdimensions ntax="
                + sequences.length + " nchar=" + sequences[0].length() + ";\n\tformat datatype="
                + truth.segments().get(segments.get(0)).alphabet().label() + " missing=? gap=-;\n\tmatrix\n");
        StringBuilder fasta = new StringBuilder();
        for (int tip = 0; tip < sequences.length; tip++) {
            nexus.append(NexusWriter.quote(topology.taxa().name(tip)))
                    .append("  ")
                    .append(sequences[tip])
                    .append('\n');
            fasta.append('>')
                    .append(topology.taxa().name(tip))
                    .append('\n')
                    .append(sequences[tip])
                    .append('\n');
        }
        nexus.append("\t;\nend;\n").append(truth.segments().size() > 1 ? "\nbegin sets;\n" + charsets + "end;\n" : "");

        files.put(stem + ".nex", nexus.toString());
        files.put(stem + ".fasta", fasta.toString());
    }
}
