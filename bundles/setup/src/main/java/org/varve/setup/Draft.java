package org.varve.setup;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.varve.runs.SafeFiles;
import org.varve.runs.Study;
import org.varve.text.NexusWriter;
import org.varve.text.TextTable;

/** An analysis as it is carried over from another program, with all that could not be. */
final class Draft {
    /** Each partition's sequences, by taxon. */
    final Map<String, Map<String, String>> partitions = new LinkedHashMap<>();

    final Map<String, String> model = new LinkedHashMap<>();
    final Map<String, String> priors = new LinkedHashMap<>();
    final Map<String, List<String>> clades = new LinkedHashMap<>();
    final List<String> constraints = new ArrayList<>();
    final Set<String> left = new LinkedHashSet<>();

    private final TextTable calibrations = new TextTable("clade", "taxa", "mrca", "node", "density");
    private boolean calibrated;

    /** With no taxa, the root is meant. */
    void calibrate(String name, List<String> taxa, boolean monophyletic, boolean stem, String density) {
        String listed = taxa.stream().map(NexusWriter::quote).collect(Collectors.joining(" "));
        boolean whole = monophyletic || taxa.size() < 2;
        calibrations.add(
                taxa.isEmpty() ? "root" : name,
                whole ? listed : "",
                whole ? "" : listed,
                stem ? "stem" : "crown",
                density);
        calibrated = true;
    }

    /** Varve has one model for all partitions, with parameters of their own. */
    void setSubstitution(Collection<String> byPartition) {
        byPartition.stream().findFirst().ifPresent(first -> model.put("substitution", first));
        if (Set.copyOf(byPartition).size() > 1) {
            left.add("The partitions had different models (" + String.join(", ", new LinkedHashSet<>(byPartition))
                    + "). All now have the first.");
        }
    }

    void write(Path folder, String source) {
        StringBuilder toml =
                new StringBuilder(Toml.comment("Imported from " + source + ". Ages are taken to be in Ma."));
        left.forEach(item -> toml.append(Toml.comment("NOT CARRIED OVER: " + item)));
        List<String> files = new ArrayList<>();
        partitions.forEach((name, sequences) -> {
            files.add("alignments/" + Study.folderName(files.size() + 1, name) + ".fasta");
            SafeFiles.replace(
                    folder.resolve(files.get(files.size() - 1)),
                    sequences.entrySet().stream()
                            .map(row -> ">" + row.getKey().replaceAll("\\p{Cc}", " ") + "\n" + row.getValue() + "\n")
                            .collect(Collectors.joining()));
        });
        toml.append("alignment = ").append(Toml.list(files)).append('\n');
        if (calibrated) {
            SafeFiles.replace(folder.resolve("calibrations.tsv"), calibrations.tsv());
            toml.append("calibrations = \"calibrations.tsv\"\n");
        }
        toml.append(constraints.isEmpty() ? "" : "constraints = " + Toml.list(constraints) + "\n");
        toml.append("\n[model]\npartitions = \"")
                .append(files.size() > 1 ? "files" : "none")
                .append("\"\n");
        model.forEach((key, value) -> toml.append(key + " = " + Toml.text(value) + "\n"));
        toml.append("\n[priors]\n");
        priors.forEach((key, value) -> toml.append(key + " = " + Toml.text(value) + "\n"));
        toml.append("\n[clades]\n");
        clades.forEach((name, taxa) -> toml.append(Toml.text(name) + " = " + Toml.list(taxa) + "\n"));
        SafeFiles.replace(folder.resolve("analysis.toml"), toml.toString());
    }
}
