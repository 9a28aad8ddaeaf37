package org.varve.setup;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.varve.phylo.Alphabet;
import org.varve.runs.SafeFiles;
import org.varve.runs.Study;
import org.varve.setup.draft.Draft;

/** Writes an imported analysis and the files that it names. */
final class DraftFiles {
    private DraftFiles() {}

    static void write(Draft draft, Path folder, String source) {
        StringBuilder toml =
                new StringBuilder(Toml.comment("Imported from " + source + ". Ages are taken to be in Ma."));
        draft.findings.changes().forEach(item -> toml.append(Toml.comment("CHANGED: " + item)));
        draft.findings.notes().forEach(item -> toml.append(Toml.comment("Note: " + item)));
        List<String> files = new ArrayList<>();
        StringBuilder tables = new StringBuilder();
        draft.alignments.forEach((name, sequences) -> {
            String stem = Study.folderName(files.size() + 1, name);
            Map<String, String> table = draft.table(files.size());
            tables.append(table.isEmpty() ? "" : "\n[partitions." + Toml.text(stem) + "]\n" + settings(table));
            boolean morphology = sequences.alphabet() == Alphabet.STANDARD;
            String file = "alignments/" + stem + (morphology ? ".nex" : ".fasta");
            files.add(file);
            SafeFiles.replace(
                    folder.resolve(file),
                    morphology
                            ? "#NEXUS\n\n" + sequences.matrix().blocks()
                            : sequences.rows().entrySet().stream()
                                    .map(row -> ">" + row.getKey().replaceAll("[\\p{Cc} ]", "_") + "\n" + row.getValue()
                                            + "\n")
                                    .collect(Collectors.joining()));
        });
        toml.append("alignment = ").append(Toml.list(files)).append('\n');
        draft.tree.ifPresent(tree -> {
            SafeFiles.replace(folder.resolve("tree.nwk"), tree);
            toml.append("tree = \"tree.nwk\"\n");
        });
        if (draft.clades.isCalibrated()) {
            SafeFiles.replace(folder.resolve("calibrations.tsv"), draft.clades.table());
            toml.append("calibrations = \"calibrations.tsv\"\n");
        }
        if (!draft.tips.isEmpty()) {
            SafeFiles.replace(folder.resolve("tips.tsv"), draft.tips.table());
            toml.append("tips = \"tips.tsv\"\n");
        }
        toml.append(list("exclude", draft.excluded)).append(list("constraints", draft.clades.constraints()));
        toml.append("\n[model]\n").append(settings(draft.model)).append(tables);
        toml.append("\n[priors]\n").append(settings(draft.priors));
        toml.append("\n[clades]\n");
        draft.clades.named().forEach((name, taxa) -> toml.append(list(Toml.text(name), taxa)));
        SafeFiles.replace(folder.resolve("analysis.toml"), toml.toString());
    }

    private static String settings(Map<String, String> settings) {
        return settings.entrySet().stream()
                .map(setting -> setting.getKey() + " = " + Toml.text(setting.getValue()) + "\n")
                .collect(Collectors.joining());
    }

    private static String list(String key, Collection<String> values) {
        return values.isEmpty() ? "" : key + " = " + Toml.list(values) + "\n";
    }
}
