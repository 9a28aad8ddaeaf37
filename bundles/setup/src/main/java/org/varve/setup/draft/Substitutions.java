package org.varve.setup.draft;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.varve.phylo.Alphabet;

/** Writes each partition's substitution model and its priors: once where all partitions agree, and otherwise in their tables. */
record Substitutions(Draft draft, List<Partition> partitions) {
    private static final String FREQUENCIES = "frequencies";
    private static final String EXCHANGE = "exchange_rates";
    private static final List<String> ROLES =
            List.of(EXCHANGE, FREQUENCIES, "kappa", "kappa_ag", "kappa_ct", "invariant", "alpha");

    void carry() {
        write(partitions, partition -> Optional.of(notation(partition)), draft.model, "substitution", "substitution");
        List<String> linked = new ArrayList<>();
        for (String role : ROLES) {
            // Fixed shares are part of the model's name.
            List<Partition> having = partitions.stream()
                    .filter(partition -> partition.parameters().containsKey(role))
                    .filter(partition -> !isShares(role) || of(role, partition).isEstimated())
                    .toList();
            write(having, partition -> prior(role, partition), draft.priors, role, "priors." + role);
            if (having.size() > 1
                    && of(role, having.get(0)).isEstimated()
                    && having.stream()
                                    .map(partition -> of(role, partition))
                                    .distinct()
                                    .count()
                            == 1) {
                linked.add(role);
            }
        }
        if (!linked.isEmpty()) {
            draft.model.put("linked", String.join(", ", linked));
        }
        Set<Quantity> seen = new HashSet<>();
        partitions.stream()
                .flatMap(partition -> partition.parameters().entrySet().stream())
                .filter(entry -> !linked.contains(entry.getKey()))
                .map(Map.Entry::getValue)
                .filter(quantity -> quantity.isEstimated() && !seen.add(quantity))
                .forEach(shared -> draft.findings.lesserChange(
                        "These parameters are linked among only some partitions, and are now estimated separately in each: {}.",
                        shared.name()));
    }

    private void write(
            List<Partition> among,
            Function<Partition, Optional<String>> said,
            Map<String, String> common,
            String key,
            String ownKey) {
        Map<Integer, Optional<String>> all = new LinkedHashMap<>();
        IntStream.range(0, partitions.size())
                .filter(index -> among.contains(partitions.get(index)))
                .forEach(index -> all.put(index, said.apply(partitions.get(index))));
        boolean agreed = Set.copyOf(all.values()).size() == 1;
        all.forEach((index, value) ->
                value.ifPresent(text -> (agreed ? common : draft.table(index)).put(agreed ? key : ownKey, text)));
    }

    private static boolean isShares(String role) {
        return role.equals(EXCHANGE) || role.equals(FREQUENCIES);
    }

    private static Quantity of(String role, Partition partition) {
        return requireNonNull(partition.parameters().get(role));
    }

    private static String notation(Partition partition) {
        Map<String, Quantity> roles = partition.parameters();
        Quantity rates = roles.get(EXCHANGE);
        return partition.matrix()
                + (rates == null || rates.isEstimated() ? "" : "{" + Distribution.numbers(rates.values()) + "}")
                + (roles.containsKey(FREQUENCIES) ? frequencies(of(FREQUENCIES, partition), partition.sequences()) : "")
                + (roles.containsKey("invariant") ? "+I" : "")
                + (roles.containsKey("alpha") ? "+G" + partition.categories() : "");
    }

    private static String frequencies(Quantity given, Sequences sequences) {
        if (given.isEstimated()) {
            return sequences.alphabet() == Alphabet.DNA ? "" : "+FO";
        }
        if (given.values().equals(sequences.frequencies())) {
            return "+F";
        }
        double sum = given.values().stream().mapToDouble(value -> value).sum();
        return Set.copyOf(given.values()).size() == 1
                ? "+FQ"
                : "+F{"
                        + Distribution.numbers(given.values().stream()
                                .map(value -> value / sum)
                                .toList()) + "}";
    }

    private Optional<String> prior(String role, Partition partition) {
        Quantity quantity = of(role, partition);
        if (!isShares(role)) {
            return draft.expression(quantity, role.equals("invariant") ? 1 : Double.POSITIVE_INFINITY, false);
        }
        Distribution prior = quantity.prior();
        Optional<List<Double>> concentrations = prior.concentrations(
                role.equals(EXCHANGE)
                        ? TiedMatrix.valueOf(partition.matrix()).size()
                        : partition.sequences().alphabet().states());
        if (concentrations.isEmpty()) {
            draft.defaultApplies(
                    quantity.name(),
                    prior.family() == Distribution.Family.FOREIGN ? prior.words() : "not a plain Dirichlet density",
                    false);
        }
        return concentrations.map(Substitutions::dirichlet);
    }

    static String dirichlet(List<Double> concentrations) {
        return "dirichlet("
                + Distribution.numbers(
                        Set.copyOf(concentrations).size() == 1 ? concentrations.subList(0, 1) : concentrations)
                + ")";
    }
}
