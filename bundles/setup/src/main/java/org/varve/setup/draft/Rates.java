package org.varve.setup.draft;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Elsewhere a partition's rate is a product of any factors. In Varve it is the clock's rate times a relative rate, and
 * those have the mean 1 over sites. This finds the one from the other.
 */
record Rates(Draft draft, List<Partition> partitions) {
    private static final double INFINITY = Double.POSITIVE_INFINITY;

    /** Weights that are within this share of the numbers of sites are taken to be those numbers. */
    private static final double TOLERANCE = 0.01;

    void carry(boolean dated) {
        if (dated && OwnClocks.carry(draft, partitions)) {
            return;
        }
        boolean shared = !dated || clock();
        if (!dated) {
            draft.model.put("clock", "none");
        }
        List<Quantity> common = partitions.get(0).estimatedFactors().stream()
                .filter(factor -> factor.balance().isEmpty()
                        && partitions.stream()
                                .allMatch(partition ->
                                        partition.estimatedFactors().contains(factor)))
                .toList();
        List<List<Quantity>> own = partitions.stream()
                .map(partition -> partition.estimatedFactors().stream()
                        .filter(factor -> !common.contains(factor))
                        .toList())
                .toList();
        List<Quantity> independent = own.stream()
                .flatMap(List::stream)
                .filter(factor -> factor.balance().isEmpty())
                .distinct()
                .toList();
        if (!independent.isEmpty()) {
            independentRates(common, own, independent);
            return;
        }
        double mean = relativeRates(own, shared);
        if (dated) {
            setRate(mean, common);
        }
    }

    /** Carries over the rates that {@code own} and the fixed factors give the partitions, and returns their mean. A balance keeps that where it starts. */
    double relativeRates(List<List<Quantity>> own, boolean shared) {
        if (!own.stream().allMatch(List::isEmpty)) {
            balancedRates(own, shared);
        } else if (partitions.size() > 1) {
            boolean equal =
                    partitions.stream().map(Partition::constant).distinct().count() == 1;
            draft.findings.change("The partitions' rates are " + (equal ? "equal" : "in fixed ratios")
                    + ". Each now has a relative rate that is estimated.");
        }
        return meanOverSites(k -> partitions.get(k).constant()
                * own.get(k).stream().mapToDouble(Quantity::value).reduce(1, (a, b) -> a * b));
    }

    /** Returns whether all partitions share the clock. */
    private boolean clock() {
        List<Partition.Clock> clocks =
                partitions.stream().map(Partition::clock).distinct().toList();
        Partition.Clock chosen = Partition.Clock.firstRelaxed(clocks);
        draft.model.put("clock", chosen.kind);
        if (chosen.spread != null) {
            draft.setPrior(chosen.spreadName(), chosen.spread, INFINITY);
        }
        if (clocks.size() > 1) {
            if (clocks.size() == partitions.size()) {
                draft.model.put("clocks", "per-partition");
            } else {
                IntStream.range(0, partitions.size())
                        .forEach(index -> draft.table(index)
                                .put(
                                        "clock",
                                        "clock"
                                                + (clocks.indexOf(partitions
                                                                .get(index)
                                                                .clock())
                                                        + 1)));
            }
            draft.findings.change(
                    "There are " + clocks.size() + " clocks. Each is now " + chosen.kind
                            + ", with the first relaxed clock's prior on its spread, and the prior on the rate is on their average.");
        }
        return clocks.size() == 1;
    }

    private double meanOverSites(IntFunction<Double> rate) {
        return IntStream.range(0, partitions.size())
                        .mapToDouble(k -> sites(k) * rate.apply(k))
                        .sum()
                / IntStream.range(0, partitions.size()).mapToDouble(this::sites).sum();
    }

    private int sites(int partition) {
        return partitions.get(partition).sequences().sites();
    }

    private void independentRates(List<Quantity> common, List<List<Quantity>> own, List<Quantity> independent) {
        int anchor = Math.max(0, own.indexOf(List.of()));
        Partition partition = partitions.get(anchor);
        draft.findings.change(
                "The partitions' rates ({}) have priors of their own. Now their average has the prior or the value of the rate of "
                        + partition.name() + ", and their shares of it have a flat prior.",
                independent.stream().map(Quantity::name).toArray(String[]::new));
        setRate(
                partition.constant(),
                Stream.concat(common.stream(), own.get(anchor).stream().filter(independent::contains))
                        .toList());
    }

    /** With rate = c x and Σ w x fixed, the shares w x are Varve's shares of the substitutions if w/c is in proportion to the sites. */
    private void balancedRates(List<List<Quantity>> own, boolean shared) {
        List<Quantity> members = own.stream().flatMap(List::stream).toList();
        Map<Quantity, Double> weights = members.get(0).balance().orElseThrow().weights;
        String[] names = members.stream().map(Quantity::name).toArray(String[]::new);
        if (!shared
                || !own.stream().allMatch(factors -> factors.size() == 1)
                || members.size() != weights.size()
                || !members.containsAll(weights.keySet())) {
            draft.findings.change(
                    "The relative rates {} are not one for each partition on one clock. Each partition now has a rate of its own, and the mean stays where it starts.",
                    names);
            return;
        }
        double[] perSite = IntStream.range(0, members.size())
                .mapToDouble(k -> requireNonNull(weights.get(members.get(k)))
                        / partitions.get(k).constant()
                        / sites(k))
                .sorted()
                .toArray();
        if (perSite[perSite.length - 1] > perSite[0] * (1 + TOLERANCE)) {
            draft.findings.change(
                    "The relative rates {} keep a mean that is not weighted by their sites. Varve's mean is, so the clock's rate has a slightly different meaning.",
                    names);
        }
        List<Double> concentrations = members.stream()
                .flatMap(member -> concentration(member, weights).stream())
                .toList();
        if (concentrations.size() == members.size()) {
            draft.priors.put("partition_rates", Substitutions.dirichlet(concentrations));
        } else {
            Stream.of(names).forEach(name -> draft.defaultApplies(name, "not a plain Dirichlet density", false));
        }
    }

    /** A bound above the most that the balance allows is none. */
    private static Optional<Double> concentration(Quantity member, Map<Quantity, Double> weights) {
        double sum = weights.entrySet().stream()
                .mapToDouble(entry -> entry.getKey().value() * entry.getValue())
                .sum();
        Distribution prior = member.prior();
        return prior.upper() * requireNonNull(weights.get(member)) < sum * (1 - 1e-6)
                ? Optional.empty()
                : prior.concentrations(1).map(all -> all.get(0));
    }

    private void setRate(double constant, List<Quantity> estimated) {
        if (estimated.isEmpty()) {
            draft.priors.put("clock_rate", Distribution.number(constant));
            if (Math.abs(constant - 1) < 1e-6) {
                draft.findings.note(
                        "The clock's rate is fixed at 1, as in the file, so the unit of time is one substitution per site.");
            }
            return;
        }
        String name = estimated.stream().map(Quantity::name).collect(Collectors.joining(" times "));
        draft.expression(name, product(estimated).scaled(constant), INFINITY, true)
                .ifPresent(text -> draft.priors.put("clock_rate", text));
    }

    /** A product of independent lognormal variables is lognormal. */
    private static Distribution product(List<Quantity> factors) {
        List<Distribution> priors = factors.stream().map(Quantity::prior).toList();
        if (priors.size() == 1) {
            return priors.get(0);
        }
        if (Set.copyOf(factors).size() < factors.size()
                || !priors.stream().allMatch(prior -> prior.isPlain(Distribution.Family.LOGNORMAL))) {
            return Distribution.foreign("that of a product of estimated rates, for which Varve has no density");
        }
        return Distribution.lognormal(
                priors.stream().mapToDouble(prior -> prior.values().get(0)).sum(),
                Math.sqrt(priors.stream()
                        .mapToDouble(prior -> Math.pow(prior.values().get(1), 2))
                        .sum()));
    }
}
