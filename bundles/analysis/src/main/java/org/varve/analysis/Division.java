package org.varve.analysis;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.varve.analysis.fitting.GuideTree;
import org.varve.analysis.settings.Setting;
import org.varve.analysis.settings.Settings;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Source;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Taxa;

/**
 * An analysis's sites as partitions, each with the notation of its substitution model.
 *
 * @param patterns by the partition's name, in order
 */
public record Division(Map<String, SitePatterns> patterns, Map<String, Setting> models) {
    public static Division of(Settings settings, List<Locus> loci, Taxa taxa, Job job) {
        PartitionTables tables = new PartitionTables(settings);
        Partitioner partitioner = new Partitioner(
                loci, taxa, settings.get(Settings.CLEAN_DATA, "0").text().equals("1"), job);
        // Tables that name the files can only mean a partition for each.
        boolean byFile = !tables.fit(List.of("all"))
                && tables.fit(loci.stream().map(Locus::name).toList());
        Map<String, SitePatterns> patterns =
                partitioner.divide(settings.get(Settings.PARTITIONS, byFile ? "files" : "none"));
        tables.requireFit(patterns.keySet());
        Map<String, Setting> filed = new HashMap<>();
        Optional<Source> file = settings.find(Settings.PARTITION_FILE).map(setting -> setting.read(job.inputs()));
        partitioner
                .models()
                .forEach((name, model) -> filed.put(
                        name,
                        file.map(source -> new Setting(
                                        model.key(),
                                        model.values(),
                                        source.at(lineOf(model.text(), source)),
                                        model.folder()))
                                .orElse(model)));
        return new Division(patterns, new PartitionModels(settings, tables, job).of(patterns, filed));
    }

    /** The first line that has a text in any case, or 0. */
    private static int lineOf(String text, Source source) {
        int place = source.text().toUpperCase(Locale.ROOT).indexOf(text.toUpperCase(Locale.ROOT));
        return place < 0
                ? 0
                : (int) source.text().substring(0, place + 1).lines().count();
    }

    /** With the model that BIC chooses wherever the analysis says auto. */
    Division chosen(GuideTree guide) {
        Map<String, SitePatterns> open = new LinkedHashMap<>(patterns);
        open.keySet().removeIf(name -> !PartitionModels.isAuto(model(name)));
        Map<String, Setting> all = new HashMap<>(models);
        open.keySet().stream()
                .findFirst()
                .ifPresent(first -> model(first)
                        .location()
                        .blame(() -> guide.choose(open))
                        .forEach((name, notation) -> all.put(
                                name,
                                new Setting(
                                        model(name).key(),
                                        List.of(notation),
                                        model(name).location(),
                                        model(name).folder()))));
        return new Division(patterns, all);
    }

    public Setting model(String partition) {
        return requireNonNull(models.get(partition));
    }

    /** Reads a partition's model, and places any fault where the model was named. */
    public <T> T read(String partition, BiFunction<String, SitePatterns, T> reader) {
        return model(partition).parse(notation -> {
            try {
                return reader.apply(notation, requireNonNull(patterns.get(partition)));
            } catch (InputException e) {
                throw e.location().isPresent() || patterns.size() == 1
                        ? e
                        : new InputException("The partition " + partition + ": " + e.fault(), e.mend());
            }
        });
    }
}
