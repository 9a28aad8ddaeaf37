package org.varve.setup.draft;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.varve.text.TextTable;

/** The tips of a draft that are not of today. */
public final class TipAges {
    private final Findings findings;
    private final Map<String, Quantity> ages = new LinkedHashMap<>();

    TipAges(Findings findings) {
        this.findings = findings;
    }

    /** A fixed age, or one with a prior. If Varve lacks that, it stays where it starts. */
    public void add(String taxon, Quantity age) {
        Optional<String> obstacle =
                age.isEstimated() ? age.prior().obstacle(Double.POSITIVE_INFINITY) : Optional.empty();
        obstacle.ifPresent(reason -> findings.change(
                "The prior on the ages of the tips {} is " + reason + ". They keep their starting ages.", taxon));
        Quantity kept = obstacle.isPresent() ? Quantity.fixed(age.value()) : age;
        if (!kept.isFixedAt(0)) {
            ages.put(taxon, kept);
        }
    }

    public boolean isEmpty() {
        return ages.isEmpty();
    }

    Set<String> taxa() {
        return ages.keySet();
    }

    /** An age that the oldest tip has, or may have. */
    double oldest() {
        return ages.values().stream()
                .mapToDouble(age -> !age.isEstimated()
                        ? age.value()
                        : Math.max(age.value(), age.prior().lower()))
                .max()
                .orElse(0);
    }

    public String table() {
        TextTable table = new TextTable("taxon", "min", "max", "age", "density");
        ages.forEach((taxon, age) -> {
            Distribution prior = age.prior();
            if (!age.isEstimated()) {
                table.add(taxon, "", "", Distribution.number(age.value()), "");
            } else if (prior.family() == Distribution.Family.FLAT) {
                table.add(
                        taxon,
                        Distribution.number(Math.max(0, prior.lower())),
                        Distribution.number(prior.upper()),
                        "",
                        "");
            } else {
                table.add(taxon, "", "", "", prior.expression(Double.POSITIVE_INFINITY));
            }
        });
        return table.tsv();
    }
}
