package org.varve.analysis;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.varve.analysis.fitting.GuideTree;
import org.varve.analysis.settings.PartitionKey;
import org.varve.analysis.settings.Setting;
import org.varve.analysis.settings.Settings;
import org.varve.api.Job;
import org.varve.api.model.SiteModelParser;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.runs.Providers;
import org.varve.text.Spelling;

/** Which substitution model each partition has: its own table's, else the analysis's, else its file's, else the default. */
final class PartitionModels {
    static final String KEY = "model.substitution";

    private final Settings settings;
    private final PartitionTables tables;
    private final Job job;

    PartitionModels(Settings settings, PartitionTables tables, Job job) {
        this.settings = settings;
        this.tables = tables;
        this.job = job;
    }

    /** {@code filed} are the models that files give to partitions. */
    Map<String, Setting> of(Map<String, SitePatterns> partitions, Map<String, Setting> filed) {
        Map<String, Setting> models = new LinkedHashMap<>();
        List<String> overruled = new ArrayList<>();
        List<String> foreign = new ArrayList<>();
        Optional<Setting> stated = settings.find(KEY);
        // A model for none of the alphabets is left to fail where it is read.
        boolean mixed = stated.isPresent()
                && (isAuto(stated.get())
                        || partitions.values().stream().anyMatch(patterns -> suits(stated.get(), patterns)));
        partitions.forEach((name, patterns) -> models.put(
                name,
                tables.find(name, PartitionKey.SUBSTITUTION)
                        .filter(own -> !isAuto(own) || suits(own, patterns))
                        .orElseGet(() -> {
                            if (stated.isPresent() && (!mixed || suits(stated.get(), patterns))) {
                                if (filed.containsKey(name)) {
                                    overruled.add(name);
                                }
                                return stated.get();
                            }
                            Setting own = filed.getOrDefault(
                                    name,
                                    new Setting(
                                            KEY,
                                            List.of(usual(patterns.alphabet())),
                                            settings.location(),
                                            job.directory()));
                            stated.ifPresent(any -> foreign.add(name + " (" + own.text() + ")"));
                            return own;
                        })));
        if (!overruled.isEmpty()) {
            job.notice("The partitions' own models are not used, since "
                    + stated.orElseThrow().location() + " names one for all.");
        }
        if (!foreign.isEmpty()) {
            job.notice(stated.orElseThrow().location() + ": "
                    + stated.orElseThrow().text()
                    + " is for another kind of data than these partitions hold, so they keep their own models: "
                    + Spelling.list(foreign) + ".");
        }
        return models;
    }

    static boolean isAuto(Setting model) {
        return model.text().strip().equalsIgnoreCase(GuideTree.AUTO);
    }

    private boolean suits(Setting model, SitePatterns patterns) {
        return isAuto(model)
                ? GuideTree.isMolecular(patterns)
                : model.parse(text -> Providers.only(job, SiteModelParser.class).alphabet(text, job))
                        == patterns.alphabet();
    }

    private static String usual(Alphabet alphabet) {
        return switch (alphabet) {
            case DNA -> "GTR+G4";
            case PROTEIN -> "LG+G4";
            case STANDARD -> "Mkv+G4";
        };
    }
}
