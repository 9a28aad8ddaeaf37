package org.varve.dating.summary;

import org.varve.statistics.Mixing;

/**
 * The stopping rule where fossils are tips. It must always hold for the parameters, the named nodes and the tree of living
 * taxa. The fossils that do not wander, and the other clades of most trees, get a while longer. What then fails is named.
 */
public final class FossilRule {
    /** The fossils are waited for until all else has this many times the ESS that is asked. */
    private static final int PATIENCE = 2;

    private FossilRule() {}

    /** Whether figures of this mixing may be called converged. */
    public static boolean isMet(Mixing mixing, int targetEss) {
        return mixing.ess() >= targetEss && mixing.rhat() <= Verdict.MOST_RHAT;
    }

    /** Adds the ages of the living taxa's clades. */
    static Verdict withLivingAges(Verdict others, LivingTree living) {
        Verdict verdict = others;
        for (int node : living.summary.nodes()) {
            verdict = verdict.with("age(" + living.summary.spanning(node) + ")", Mixing.ofValues(living.ages[node]));
        }
        return verdict;
    }

    /** Completes a verdict that meets the rule so far. It goes on meeting it once the fossils have had their time. */
    public static Verdict withFossils(Verdict met, Draws draws, int targetEss, boolean outOfTime) {
        if (draws.layout.model.tipTable().isEmpty() || !met.unmet(targetEss).isEmpty()) {
            return met;
        }
        SummaryNodes summary = draws.summary();
        Verdict verdict = met;
        for (NodeAge node : summary.nodes) {
            if (node.tree() != NodeAge.Tree.ALL) {
                verdict = verdict.with(
                        "age(" + node.label() + ")", node.estimate().mixing());
            }
        }
        boolean waits = verdict.ess() < PATIENCE * targetEss && !outOfTime;
        if (draws.living().isEmpty() && !draws.layout.model.trees().fixed()) {
            // Without living taxa, the clades are the fossils' own.
            Verdict clades = StoppingRule.withClades(verdict, draws.census(), draws.count());
            verdict = waits || clades.unmet(targetEss).isEmpty() ? clades : verdict;
        }
        for (NodeAge node : summary.nodes) {
            Mixing mixing = node.estimate().mixing();
            if (isMet(mixing, targetEss)
                    || (waits && (node.probability() >= FossilTips.SETTLED || !summary.hasLivingTree()))) {
                verdict = verdict.with("age(" + node.label() + ")", mixing);
            }
        }
        for (FossilTips.Fossil fossil : summary.fossils.all) {
            if (isMet(fossil.mixing(), targetEss) || (waits && !fossil.wanders())) {
                verdict = verdict.with("the fossil " + fossil.name(), fossil.mixing());
            }
        }
        return verdict;
    }
}
