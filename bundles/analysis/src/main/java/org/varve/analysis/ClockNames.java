package org.varve.analysis;

import java.util.List;
import java.util.Map;
import org.varve.analysis.settings.PartitionKey;
import org.varve.analysis.settings.Settings;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.model.ClockModel;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.text.Spelling;

/** Gives each partition a clock. Partitions share one by having its name. */
record ClockNames(Settings settings, PartitionTables tables, Job job) {
    /** The name of each partition's clock, in their order. */
    List<String> of(Map<String, SitePatterns> partitions) {
        return partitions.entrySet().stream()
                .map(partition -> tables.find(partition.getKey(), PartitionKey.CLOCK)
                        .map(setting -> setting.parse(this::checked))
                        .orElseGet(() ->
                                usual(partition.getKey(), partition.getValue().alphabet())))
                .toList();
    }

    /** Morphology has a clock of its own, unless the analysis says what clock all partitions have. */
    private String usual(String partition, Alphabet alphabet) {
        if (settings.get("model.clocks", "shared")
                .choice("shared", "per-partition")
                .equals("per-partition")) {
            return partition;
        }
        boolean molecular = alphabet == Alphabet.DNA || alphabet == Alphabet.PROTEIN;
        return settings.has("model.clock") || settings.has("model.clocks")
                ? "shared"
                : molecular ? "molecules" : "morphology";
    }

    /** One who writes another kind of clock here would get the analysis's kind under that name. */
    private String checked(String name) {
        if (name.isBlank()) {
            throw new InputException(
                    "The clock's name is empty.", "Give any name. Partitions with the same one share a clock.");
        }
        String kind = SequenceModelBuilder.clockModel(settings, job).name();
        if (!name.equalsIgnoreCase(kind)
                && job.installed(ClockModel.class).stream()
                        .anyMatch(other -> other.name().equalsIgnoreCase(name))) {
            throw new InputException(
                    "A partition's clock is a name, and " + Spelling.quote(name)
                            + " is a kind of clock. All clocks here are " + kind + ".",
                    "Set the kind with model.clock, and give this clock another name.");
        }
        return name;
    }
}
