package org.varve.analysis;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.varve.analysis.settings.PartitionKey;
import org.varve.analysis.settings.Setting;
import org.varve.analysis.settings.Settings;
import org.varve.api.model.Partition;
import org.varve.text.Globs;
import org.varve.text.Spelling;

/** What the tables {@code [partitions.NAME]} say of each partition. Of several that match, the most specific counts. */
final class PartitionTables {
    private final Map<PartitionKey, Setting> entries = new LinkedHashMap<>();

    PartitionTables(Settings settings) {
        settings.table(PartitionKey.TABLE).values().stream()
                .filter(setting -> settings.has(setting.key()))
                .forEach(setting -> entries.put(PartitionKey.parse(setting.key(), setting.location()), setting));
    }

    private static boolean matches(PartitionKey key, String partition) {
        return key.pattern().equals(partition) || Globs.matcher(key.pattern()).test(partition);
    }

    /** A name beats any glob, and a glob beats one that spells out less. */
    private static int specificity(PartitionKey key) {
        return Globs.isGlob(key.pattern()) ? key.pattern().replace("*", "").length() : Integer.MAX_VALUE;
    }

    /** Whether every table has a partition among these. */
    boolean fit(Collection<String> partitions) {
        return entries.keySet().stream().allMatch(key -> partitions.stream().anyMatch(name -> matches(key, name)));
    }

    void requireFit(Collection<String> partitions) {
        entries.forEach((key, setting) -> {
            if (partitions.stream().noneMatch(name -> matches(key, name))) {
                throw setting.location()
                        .error(
                                "No partition " + (Globs.isGlob(key.pattern()) ? "matches " : "is named ")
                                        + Spelling.quote(key.pattern()) + ".",
                                partitions.size() == 1
                                        ? "The sites are all in one, "
                                                + Spelling.quote(
                                                        partitions.iterator().next())
                                                + ". Divide them with model.partitions or a partition_file."
                                        : Spelling.suggest(key.pattern(), partitions));
            }
        });
    }

    Optional<Setting> find(String partition, String setting) {
        List<Map.Entry<PartitionKey, Setting>> found = entries.entrySet().stream()
                .filter(entry -> entry.getKey().setting().equals(setting) && matches(entry.getKey(), partition))
                .sorted(Comparator.comparingInt(entry -> -specificity(entry.getKey())))
                .toList();
        for (Map.Entry<PartitionKey, Setting> rival : found) {
            Map.Entry<PartitionKey, Setting> best = found.get(0);
            if (specificity(rival.getKey()) == specificity(best.getKey())
                    && !rival.getValue().values().equals(best.getValue().values())) {
                throw rival.getValue()
                        .location()
                        .error(
                                "Both " + Spelling.quote(rival.getKey().pattern()) + " and "
                                        + Spelling.quote(best.getKey().pattern()) + " give the partition " + partition
                                        + " its " + setting + ", and they differ.",
                                "Give it a table of its own, under its full name.");
            }
        }
        return found.stream().findFirst().map(Map.Entry::getValue);
    }

    /** By clock, the prior that its partitions give one of its parameters. */
    List<Optional<Setting>> byClock(String parameter, List<Partition> partitions, int clocks) {
        List<Optional<Setting>> own = new ArrayList<>(Collections.nCopies(clocks, Optional.empty()));
        for (Partition partition : partitions) {
            find(partition.name(), PartitionKey.PRIORS + parameter).ifPresent(setting -> {
                if (own.set(partition.clock(), Optional.of(setting))
                        .filter(other -> !other.values().equals(setting.values()))
                        .isPresent()) {
                    throw setting.location()
                            .error(
                                    "The partition " + partition.name() + " gives its clock another prior on "
                                            + parameter + " than an earlier partition of that clock does.",
                                    "Keep one of them, or give this partition a clock of its own.");
                }
            });
        }
        return own;
    }

    /** Every setting whose name starts so. */
    List<Setting> all(String prefix) {
        return entries.entrySet().stream()
                .filter(entry -> entry.getKey().setting().startsWith(prefix))
                .map(Map.Entry::getValue)
                .toList();
    }
}
