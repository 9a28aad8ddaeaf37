package org.varve.analysis;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.varve.analysis.settings.PartitionKey;
import org.varve.analysis.settings.Setting;
import org.varve.analysis.settings.Settings;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.Partition;
import org.varve.phylo.SitePatterns;
import org.varve.text.Spelling;

/** Gives the partitions' substitution parameters their names and priors. Partitions that link one get the same. */
final class SiteParameters {
    private final Settings settings;
    private final PartitionTables tables;
    private final PriorBinder priors;
    private final Map<String, SitePatterns> partitions;
    private final List<String> linked;
    private final Map<List<Object>, ModelParameter> shared = new HashMap<>();
    private final Set<String> declared = new TreeSet<>();
    private final Set<Setting> used = new HashSet<>();

    SiteParameters(
            Settings settings, PartitionTables tables, PriorBinder priors, Map<String, SitePatterns> partitions) {
        this.settings = settings;
        this.tables = tables;
        this.priors = priors;
        this.partitions = partitions;
        // On the command line, a list is one word.
        linked = settings.find(Settings.LINKED).stream()
                .flatMap(setting -> setting.values().stream())
                .flatMap(words -> Arrays.stream(words.split("\\W+")))
                .filter(word -> !word.isEmpty())
                .map(word -> word.toLowerCase(Locale.ROOT))
                .distinct()
                .toList();
    }

    ModelParameter bind(String partition, ParameterDeclaration parameter, double @Nullable [] fixed) {
        declared.add(parameter.name());
        Optional<Setting> own =
                tables.find(partition, PartitionKey.PRIORS + parameter.name()).filter(any -> fixed == null);
        own.ifPresent(used::add);
        if (fixed != null || !linked.contains(parameter.name())) {
            return priors.bind(parameter, partitions.size() == 1 ? "" : "(" + partition + ")", fixed, own);
        }
        own.ifPresent(prior -> {
            throw prior.location()
                    .error(
                            parameter.name() + " is linked, so it has one prior for all partitions.",
                            "Give that under [priors].");
        });
        // The frequencies of nucleotides are not those of amino acids, nor are three rates four.
        List<Object> kind = List.of(parameter.name(), parameter.components());
        boolean first = shared.keySet().stream().noneMatch(other -> other.get(0).equals(parameter.name()));
        return shared.computeIfAbsent(kind, key -> priors.bind(parameter, first ? "" : "(" + partition + ")", null));
    }

    /** Refuses a link or a prior that came to nothing. Those for the parameters of the clocks are bound elsewhere. */
    void check(List<Partition> bound, List<ParameterDeclaration> ofClocks) {
        for (String name : linked) {
            if (shared.keySet().stream().noneMatch(kind -> kind.get(0).equals(name))) {
                throw settings.get(Settings.LINKED, "")
                        .location()
                        .error(
                                "No partition's model has a free parameter named " + Spelling.quote(name) + " to link.",
                                declared.contains(name)
                                        ? "The models fix it. Take it out of the list, or free it, as +FO does for frequencies."
                                        : Spelling.suggest(name, declared));
            }
        }
        if (linked.contains("free_rates") && !linked.contains("rate_weights")) {
            throw settings.get(Settings.LINKED, "")
                    .location()
                    .error(
                            "Free rates have the mean 1 under their weights, so they cannot be linked without those.",
                            "Add rate_weights to the list.");
        }
        for (Partition partition : bound) {
            partition.model().jump().ifPresent(jump -> {
                if (partition.model().parameters().subList(0, 2).stream().anyMatch(shared::containsValue)
                        && bound.size() > 1) {
                    throw settings.get(Settings.LINKED, "")
                            .location()
                            .error(
                                    partition.model().notation()
                                            + " chooses a model for each partition, so its exchange rates cannot be linked.",
                                    "Use GTR, or join the partitions.");
                }
            });
        }
        for (ParameterDeclaration parameter : ofClocks) {
            bound.forEach(partition -> tables.find(partition.name(), PartitionKey.PRIORS + parameter.name())
                    .ifPresent(used::add));
        }
        tables.all(PartitionKey.PRIORS).stream()
                .filter(prior -> !used.contains(prior))
                .findFirst()
                .ifPresent(prior -> {
                    String name = prior.key().substring(prior.key().lastIndexOf('.') + 1);
                    throw prior.location()
                            .error(
                                    "No partition of this table has a free parameter named " + Spelling.quote(name)
                                            + " that lacks a prior.",
                                    declared.contains(name) ? "Remove the prior." : Spelling.suggest(name, declared));
                });
    }
}
