package org.varve.setup.draft;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** An analysis as it is carried over from another program, with all that could not be. */
public final class Draft {
    public final Findings findings = new Findings();
    public final Clades clades = new Clades(findings);
    public final TipAges tips = new TipAges(findings);
    public final Map<String, String> model = new LinkedHashMap<>();
    public final Map<String, String> priors = new LinkedHashMap<>();

    /** By name. */
    public final Map<String, Sequences> alignments = new LinkedHashMap<>();

    /** The fixed topology in Newick, or nothing. */
    public Optional<String> tree = Optional.empty();

    /** Taxa of that tree which the analysis leaves out. */
    public List<String> excluded = List.of();

    private final Set<Quantity> claimed = new HashSet<>();

    private final Map<Integer, Map<String, String>> tables = new HashMap<>();

    /** The settings of one alignment's partition, by its index. */
    public Map<String, String> table(int alignment) {
        return tables.computeIfAbsent(alignment, any -> new LinkedHashMap<>());
    }

    /** Carries over the data, the substitution models and the rates. The tips, the calibrations and the tree prior must be known. */
    public void setPartitions(List<Partition> all, boolean dated) {
        Map<Object, List<Partition>> alike = new LinkedHashMap<>();
        all.forEach(partition -> alike.computeIfAbsent(partition.model(), key -> new ArrayList<>())
                .add(partition));
        List<Partition> distinct =
                alike.values().stream().map(Partition::joined).toList();
        // Varve joins files that are not partitions, so these can stay as they were named.
        for (Partition partition :
                distinct.size() == 1 ? alike.values().iterator().next() : distinct) {
            String name = partition.name();
            alignments.put(
                    alignments.containsKey(name) ? name + "-" + (alignments.size() + 1) : name, partition.sequences());
        }
        alike.values().stream()
                .filter(group -> group.size() > 1)
                .flatMap(List::stream)
                .forEach(partition -> findings.note(
                        "Partitions that share every parameter and their rate are joined: {}.", partition.name()));
        model.put("partitions", distinct.size() > 1 ? "files" : "none");
        new Substitutions(this, distinct).carry();
        new Rates(this, distinct).carry(dated);
        distinct.stream()
                .flatMap(partition -> partition.parameters().values().stream())
                .distinct()
                .forEach(this::claim);
        distinct.stream()
                .flatMap(partition -> partition.factors().stream())
                .distinct()
                .forEach(this::claim);
        if (!tips.isEmpty()) {
            Fossilized.reconcile(this);
        }
        clades.timeScale().ifPresent(scale -> priors.put("time_scale", Distribution.number(scale)));
    }

    /** Varve's expression for a number between 0 and {@code most}: its value or its prior. If there is none, that is reported. */
    Optional<String> expression(Quantity quantity, double most, boolean grave) {
        if (!quantity.isEstimated()) {
            return Optional.of(Distribution.number(quantity.value()));
        }
        Distribution prior = quantity.balance().isPresent()
                ? Distribution.foreign("tied to a fixed sum with other parameters")
                : quantity.prior();
        return expression(quantity.name(), prior, most, grave);
    }

    Optional<String> expression(String name, Distribution prior, double most, boolean grave) {
        Optional<String> obstacle = prior.obstacle(most);
        obstacle.ifPresent(reason -> defaultApplies(name, reason, grave));
        return obstacle.isPresent() ? Optional.empty() : Optional.of(prior.expression(most));
    }

    void defaultApplies(String name, String reason, boolean grave) {
        String sentence = "The prior on {} is " + reason + ". Varve's default prior takes its place.";
        if (grave) {
            findings.change(sentence, name);
        } else {
            findings.lesserChange(sentence, name);
        }
    }

    void claim(Quantity quantity) {
        if (quantity.isEstimated() && !claimed.add(quantity)) {
            findings.change("These parameters serve in two parts of the model, and are now two: {}.", quantity.name());
        }
    }

    /** Gives one of Varve's parameters, between 0 and {@code most}, the value or the prior of a quantity. */
    public void setPrior(String key, Quantity quantity, double most) {
        claim(quantity);
        expression(quantity, most, true).ifPresent(text -> priors.put(key, text));
    }
}
