package org.varve.setup.draft;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Carries over clocks that each have a prior on their rate, as morphology and molecules do in most total-evidence analyses. */
record OwnClocks(Draft draft, List<Partition> partitions, Partition.Clock chosen) {
    private static final double INFINITY = Double.POSITIVE_INFINITY;

    /** False, with nothing done, unless the partitions fall into several such clocks. */
    static boolean carry(Draft draft, List<Partition> partitions) {
        // Without a fossil, the one prior on the clocks' average sets the time scale.
        if ((!draft.clades.isCalibrated() && draft.tips.isEmpty())
                || partitions.stream()
                        .anyMatch(partition -> factors(partition, false).size() != 1)) {
            return false;
        }
        Map<Quantity, List<Partition>> byRate = partitions.stream()
                .collect(Collectors.groupingBy(
                        partition -> factors(partition, false).get(0), LinkedHashMap::new, Collectors.toList()));
        List<Partition.Clock> clocks = byRate.values().stream()
                .flatMap(group -> group.stream().map(Partition::clock).distinct())
                .toList();
        List<Partition.Clock> relaxed = clocks.stream()
                .filter(clock -> !clock.equals(Partition.Clock.STRICT))
                .toList();
        if (byRate.size() < 2
                || clocks.size() > byRate.size()
                || relaxed.stream().distinct().count() < relaxed.size()) {
            return false;
        }
        OwnClocks own = new OwnClocks(draft, partitions, Partition.Clock.firstRelaxed(clocks));
        draft.model.put("clock", own.chosen.kind);
        boolean freeSpreads = clocks.stream()
                        .filter(own::isOfChosenKind)
                        .anyMatch(clock -> clock.spread == null || clock.spread.isEstimated())
                || !clocks.stream().allMatch(own::isOfChosenKind);
        int number = 0;
        for (Quantity rate : byRate.keySet()) {
            own.add("clock" + ++number, rate, requireNonNull(byRate.get(rate)), freeSpreads);
        }
        return true;
    }

    /** The estimated factors that are, or are not, held to a mean with others. */
    private static List<Quantity> factors(Partition partition, boolean balanced) {
        return partition.estimatedFactors().stream()
                .filter(factor -> factor.balance().isPresent() == balanced)
                .toList();
    }

    private boolean isOfChosenKind(Partition.Clock clock) {
        return clock.kind.equals(chosen.kind);
    }

    private void add(String name, Quantity rate, List<Partition> group, boolean freeSpreads) {
        group.forEach(partition -> draft.table(partitions.indexOf(partition)).put("clock", name));
        Map<String, String> table = draft.table(partitions.indexOf(group.get(0)));
        String shares = draft.priors.get("partition_rates");
        double mean = new Rates(draft, group)
                .relativeRates(
                        group.stream()
                                .map(partition -> factors(partition, true))
                                .toList(),
                        true);
        String now = draft.priors.get("partition_rates");
        if (now != null && ((shares != null && !shares.equals(now)) || now.contains(","))) {
            draft.priors.remove("partition_rates");
            draft.defaultApplies("the relative rates", "not one symmetric Dirichlet density on every clock", false);
        }
        draft.expression(rate.name(), rate.prior().scaled(mean), INFINITY, true)
                .ifPresent(text -> table.put("priors.clock_rate", text));
        spread(group.get(0), freeSpreads).ifPresent(text -> table.put("priors." + chosen.spreadName(), text));
    }

    private Optional<String> spread(Partition partition, boolean free) {
        Quantity spread = partition.clock().spread;
        if (!isOfChosenKind(partition.clock())) {
            draft.findings.change(
                    "All of Varve's clocks are of one kind. The clock of {} is now " + chosen.kind
                            + ", with Varve's default priors on its spread.",
                    partition.name());
            return Optional.empty();
        }
        if (spread != null && free && !spread.isEstimated()) {
            draft.findings.change(
                    "The clock of {} has a fixed spread, and another has not. It is now estimated.", partition.name());
            return Optional.empty();
        }
        Optional.ofNullable(spread).ifPresent(draft::claim);
        return Optional.ofNullable(spread).flatMap(given -> draft.expression(given, INFINITY, true));
    }
}
