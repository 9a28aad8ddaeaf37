package org.varve.setup.draft;

import java.util.List;
import java.util.Optional;

/**
 * A fossilized birth-death prior on the tree.
 *
 * @param proportion ψ/(μ + ψ)
 * @param origin empty if the process is conditioned on the root
 */
public record Fossilized(BirthDeath process, Quantity proportion, Optional<Quantity> origin) {
    private static final String NAME = "fossilized";

    /** An origin without a proper prior lies within so many times the oldest tip's age. */
    private static final int OPEN_END = 100;

    /** From λ, μ and ψ, whose priors are none on Varve's parameters unless all three are fixed. */
    public static Fossilized ofRates(
            Quantity birth, Quantity death, Quantity fossils, Quantity sampling, Optional<Quantity> origin) {
        if (birth.isEstimated()
                || death.isEstimated()
                || fossils.isEstimated()
                || birth.value() <= death.value()
                || death.value() == 0) {
            return withDefaults("given through the rates of birth, death and fossil sampling", sampling, origin);
        }
        return new Fossilized(
                new BirthDeath(
                        Quantity.fixed(birth.value() - death.value()),
                        Quantity.fixed(death.value() / birth.value()),
                        sampling),
                Quantity.fixed(fossils.value() / (death.value() + fossils.value())),
                origin);
    }

    /** With Varve's priors on the rates, since the file's are as {@code reason} says. */
    public static Fossilized withDefaults(String reason, Quantity sampling, Optional<Quantity> origin) {
        Distribution foreign = Distribution.foreign(reason);
        return new Fossilized(
                new BirthDeath(
                        Quantity.estimated("diversification", foreign),
                        Quantity.estimated("turnover", foreign),
                        sampling),
                Quantity.estimated("fossil_proportion", foreign),
                origin);
    }

    /** The tips and the calibrations must be known. */
    public void carry(Draft draft) {
        draft.model.put("tree_prior", NAME);
        draft.setPrior("diversification", process.diversification(), Double.POSITIVE_INFINITY);
        draft.setPrior("turnover", process.turnover(), 1);
        draft.setPrior("fossil_proportion", proportion, 1);
        draft.priors.put(
                "sampling_fraction",
                draft.expression(process.sampling(), 1, true).orElse("uniform(min=0, max=1)"));
        if (origin.isEmpty()) {
            boundRoot(draft);
            return;
        }
        Quantity start = origin.get();
        Optional<String> obstacle =
                start.isEstimated() ? start.prior().obstacle(Double.POSITIVE_INFINITY) : Optional.empty();
        if (obstacle.isEmpty()) {
            draft.setPrior("origin", start, Double.POSITIVE_INFINITY);
            return;
        }
        double scale = draft.tips.isEmpty() ? start.value() : draft.tips.oldest();
        draft.findings.change(
                "The prior on {} is " + obstacle.get() + ". It is now flat up to "
                        + Distribution.number(OPEN_END * scale) + ".",
                start.name());
        draft.priors.put(
                "origin",
                Distribution.uniform(start.prior().lower(), OPEN_END * scale).expression(Double.POSITIVE_INFINITY));
        draft.priors.put("time_scale", Distribution.number(scale));
    }

    private static void boundRoot(Draft draft) {
        if (!draft.clades.hasRootCalibration()) {
            draft.clades.calibrate(
                    "root",
                    List.copyOf(draft.clades.taxa()),
                    true,
                    false,
                    Distribution.uniform(draft.tips.oldest(), Double.POSITIVE_INFINITY));
        }
    }

    /** Reports what else dated tips change. The tree prior and the clock must be known. */
    static void reconcile(Draft draft) {
        if (!NAME.equals(draft.model.put("tree_prior", NAME))) {
            draft.findings.change(
                    "The tips have ages, which in Varve need the fossilized birth-death prior, with sampled ancestors. It takes the place of any other tree prior.");
            draft.priors.putIfAbsent("sampling_fraction", "uniform(min=0, max=1)");
            boundRoot(draft);
        }
        String clock = draft.model.getOrDefault("clock", "strict");
        draft.tips.taxa().stream()
                .filter(taxon -> !clock.matches("strict|igr")
                        && draft.alignments.values().stream().noneMatch(sequences -> sequences.hasData(taxon)))
                .forEach(taxon -> draft.findings.change(
                        "In the file, a fossil without characters cuts its branch into two with rates of their own. In Varve the branch keeps one rate. These have none: {}.",
                        taxon));
    }
}
