package org.varve.setup.draft;

import java.util.stream.Stream;

/**
 * A birth-death prior on the tree.
 *
 * @param diversification λ − μ
 * @param turnover μ/λ
 * @param sampling the chance that a living species is in the tree
 */
public record BirthDeath(Quantity diversification, Quantity turnover, Quantity sampling) {
    public static BirthDeath yule(Quantity birth) {
        return new BirthDeath(birth, Quantity.fixed(0), Quantity.fixed(1));
    }

    /** As the process conditioned on its number of tips alone (Gernhard 2008), which is Varve's. */
    public void carry(Draft draft) {
        boolean yule = turnover.isFixedAt(0) && sampling.isFixedAt(1);
        draft.model.put("tree_prior", yule ? "yule" : "birth-death");
        draft.setPrior("diversification", diversification, Double.POSITIVE_INFINITY);
        if (!yule) {
            draft.setPrior("turnover", turnover, 1);
        }
        if (!sampling.isFixedAt(1)) {
            // Without the key, the sample would be complete.
            draft.priors.put(
                    "sampling_fraction", draft.expression(sampling, 1, true).orElse("uniform(min=0, max=1)"));
        }
    }

    /** As the process conditioned on the root's age too. With fixed rates, that is MCMCTree's multiplicative prior. */
    public void carryGivenRoot(Draft draft) {
        if (Stream.of(diversification, turnover, sampling).anyMatch(Quantity::isEstimated)
                || !draft.clades.hasRootCalibration()) {
            draft.findings.change(
                    "The tree prior is conditioned on the root's age (conditionalOnRoot). Varve's is not, so it also bears on that age.");
            carry(draft);
            return;
        }
        double birth = diversification.value() / (1 - turnover.value());
        draft.model.put("tree_prior", multiplicative(birth, birth * turnover.value(), sampling.value()));
    }

    public static String multiplicative(double birth, double death, double sampling) {
        return "multiplicative(birth=" + Distribution.number(birth) + ", death=" + Distribution.number(death)
                + ", sampling=" + Distribution.number(sampling) + ")";
    }

    /** For a tree prior that Varve lacks. */
    public static void replace(String theirs, Draft draft) {
        draft.model.put("tree_prior", "birth-death");
        draft.findings.change(
                "The tree prior {} is not carried over. A birth-death prior with Varve's default priors takes its place.",
                theirs);
    }
}
