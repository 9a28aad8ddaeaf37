package org.varve.setup.draft;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.varve.phylo.Alphabet;
import org.varve.text.Spelling;

/** Varve has one substitution model for all partitions, each with parameters of its own. This finds the nearest. */
record Substitutions(Draft draft, List<Partition> partitions) {
    /** Each includes those before it. */
    private static final List<String> NESTED = List.of("JC", "F81", "HKY", "TN93", "GTR", "RJ");

    private static final String FREQUENCIES = "frequencies";
    private static final String EXCHANGE = "exchange_rates";

    void carry() {
        String matrix = partitions.stream()
                .map(Partition::matrix)
                .max(Comparator.comparingInt(NESTED::indexOf))
                .orElseThrow();
        List<Partition> leading = partitions.stream()
                .filter(partition -> partition.matrix().equals(matrix))
                .toList();
        int categories = having("alpha", partitions).stream()
                .mapToInt(Partition::categories)
                .max()
                .orElse(0);
        boolean invariant = !having("invariant", partitions).isEmpty();
        String notation = matrix
                + exchangeRates(leading)
                + frequencies()
                + (invariant ? "+I" : "")
                + (categories > 0 ? "+G" + categories : "");
        draft.model.put("substitution", notation);
        List<String> kinds =
                partitions.stream().map(Substitutions::outline).distinct().toList();
        if (kinds.size() > 1) {
            draft.findings.change("The partitions have different substitution models (" + Spelling.list(kinds)
                    + "). Varve has one for all: " + notation + ".");
        }
        List.of("kappa", "kappa_ag", "kappa_ct").forEach(role -> number(role, leading, Double.POSITIVE_INFINITY));
        number("invariant", partitions, 1);
        number("alpha", partitions, Double.POSITIVE_INFINITY);
        Set<Quantity> seen = new HashSet<>();
        partitions.stream()
                .flatMap(partition -> partition.parameters().values().stream())
                .filter(quantity -> quantity.isEstimated() && !seen.add(quantity))
                .forEach(shared -> draft.findings.lesserChange(
                        "These parameters are linked, and are now estimated separately wherever they are used: {}.",
                        shared.name()));
    }

    private static String outline(Partition partition) {
        return partition.matrix()
                + (partition.parameters().containsKey("invariant") ? "+I" : "")
                + (partition.parameters().containsKey("alpha") ? "+G" + partition.categories() : "");
    }

    private static List<Partition> having(String role, List<Partition> among) {
        return among.stream()
                .filter(partition -> partition.parameters().containsKey(role))
                .toList();
    }

    private static Quantity of(String role, Partition partition) {
        return requireNonNull(partition.parameters().get(role));
    }

    /** What all the partitions say of a parameter, if they agree. */
    private Optional<String> agreed(String role, List<Partition> among, Function<Partition, Optional<String>> said) {
        List<Optional<String>> all = among.stream().map(said).distinct().toList();
        if (all.size() > 1) {
            draft.findings.change("The partitions have different values or priors for " + role + " ("
                    + Spelling.list(
                            all.stream().map(text -> text.orElse("another")).toList())
                    + "). Each now estimates it under Varve's default prior.");
        }
        return all.size() == 1 ? all.get(0) : Optional.empty();
    }

    private void number(String role, List<Partition> among, double most) {
        agreed(role, having(role, among), partition -> draft.expression(of(role, partition), most, false))
                .ifPresent(text -> draft.priors.put(role, text));
    }

    private Optional<String> dirichlet(Quantity shares, int size) {
        Distribution prior = shares.prior();
        Optional<List<Double>> concentrations = prior.concentrations(size);
        if (concentrations.isEmpty()) {
            draft.defaultApplies(
                    shares.name(),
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

    /** Fixed rates are part of the model's name, and a prior is not. */
    private String exchangeRates(List<Partition> leading) {
        String said = agreed(EXCHANGE, having(EXCHANGE, leading), partition -> {
                    Quantity rates = of(EXCHANGE, partition);
                    return rates.isEstimated()
                            ? dirichlet(rates, 6)
                            : Optional.of("{" + Distribution.numbers(rates.values()) + "}");
                })
                .orElse("");
        if (said.startsWith("dirichlet")) {
            draft.priors.put(EXCHANGE, said);
            return "";
        }
        return said;
    }

    private String frequencies() {
        Alphabet alphabet = partitions.get(0).sequences().alphabet();
        if (having(FREQUENCIES, partitions).isEmpty()) {
            return "";
        }
        String said = agreed(FREQUENCIES, partitions, this::frequenciesOf).orElse("");
        if (said.startsWith("+")) {
            return said;
        }
        if (said.startsWith("dirichlet")) {
            draft.priors.put(FREQUENCIES, said);
        }
        return alphabet == Alphabet.DNA ? "" : "+FO";
    }

    private Optional<String> frequenciesOf(Partition partition) {
        Quantity given = partition.parameters().get(FREQUENCIES);
        if (given == null) {
            return Optional.of(partition.sequences().alphabet() == Alphabet.DNA ? "+FQ" : "the matrix's own");
        }
        if (given.isEstimated()) {
            return dirichlet(given, partition.sequences().alphabet().states());
        }
        if (given.values().equals(partition.sequences().frequencies())) {
            return Optional.of("+F");
        }
        double sum = given.values().stream().mapToDouble(value -> value).sum();
        return Optional.of(
                Set.copyOf(given.values()).size() == 1
                        ? "+FQ"
                        : "+F{"
                                + Distribution.numbers(given.values().stream()
                                        .map(value -> value / sum)
                                        .toList()) + "}");
    }
}
