package org.varve.dating;

import org.varve.api.model.Model;
import org.varve.dating.summary.DrawLayout;
import org.varve.dating.summary.StoppingRule;
import org.varve.host.Memory;
import org.varve.runs.RunOptions;

/** The most memory that a run takes in any phase. */
final class RunMemory {
    /** For each tip: the effective priors' draws or grids, the rows of the tables, and the drawn tree. */
    private static final double ENDING_BYTES = 80_000;

    private RunMemory() {}

    static double bytes(Model model, RunSettings settings) {
        double sequences = model.partitions().stream()
                .mapToDouble(
                        partition -> 3.0 * model.tips() * partition.patterns().count())
                .sum();
        double draws = mostDraws(model, settings) * DrawLayout.width(model) * Double.BYTES;
        double sampling = settings.chains() * Memory.ofChain(model, !model.isSmooth());
        // The summaries copy the ages and, where the topology is inferred, the trees.
        double ending = (model.hasFixedNodes() ? 0.5 : 1.5) * draws + ENDING_BYTES * model.tips();
        return sequences + draws + Math.max(sampling, ending);
    }

    /** A run to a very high ESS is usually meant to be stopped, so only what it cannot do without counts. */
    private static double mostDraws(Model model, RunSettings settings) {
        double perEss = StoppingRule.drawsPerEss(model);
        int ess = settings.ess();
        double thinned = 1.5 * StagedRun.THINNED_EXCESS * perEss * Math.min(ess, RunOptions.USUAL_ESS);
        double planned = perEss * Math.min(ess, 10 * RunOptions.USUAL_ESS);
        return Math.max(thinned, settings.deadline().left().isPresent() ? 0 : Math.max(planned, ess));
    }
}
