package org.varve.dating.summary;

import java.util.LinkedHashMap;
import java.util.Map;
import org.varve.statistics.Mixing;

/**
 * The stopping rule where fossils are tips. It must always hold for the parameters, the named nodes and the tree of living
 * taxa. The fossils' own figures and the other nodes get a while longer, and those that still fail are named.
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
        Map<String, Mixing> others = new LinkedHashMap<>();
        summary.nodes.forEach(
                node -> others.put("age(" + node.label() + ")", node.estimate().mixing()));
        summary.fossils.all.forEach(fossil -> others.put("the fossil " + fossil.name(), fossil.mixing()));
        if (draws.living().isEmpty() && !draws.layout.model.trees().fixed()) {
            // Without living taxa, the clades are the fossils' own.
            Verdict clades = StoppingRule.withClades(verdict, draws.census(), draws.count());
            verdict = waits || clades.unmet(targetEss).isEmpty() ? clades : verdict;
        }
        for (Map.Entry<String, Mixing> other : others.entrySet()) {
            if (waits || isMet(other.getValue(), targetEss)) {
                verdict = verdict.with(other.getKey(), other.getValue());
            }
        }
        return verdict;
    }
}
