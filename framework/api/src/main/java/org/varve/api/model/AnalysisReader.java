package org.varve.api.model;

import org.jspecify.annotations.Nullable;
import org.varve.api.Inputs;
import org.varve.api.Job;
import org.varve.api.Provider;
import org.varve.phylo.Taxa;

/** Reads and validates an analysis and all the files that it names. */
public interface AnalysisReader extends Provider {
    /** Whether trees have a clock. */
    enum Rooting {
        DATED,
        UNROOTED,
        /** Dated if the analysis names a clock or has calibrations, and the clock is not "none". */
        AS_WRITTEN
    }

    /** An {@link Analysis} if the sampler for one topology can date it, and otherwise a {@link TreeAnalysis}. */
    ResolvedAnalysis resolve(AnalysisRequest request, Rooting rooting, Inputs inputs, Job job);

    /** For work that needs one dated topology. Any other analysis is refused. */
    Analysis read(AnalysisRequest request, Inputs inputs, Job job);

    /**
     * For the sampler of topologies, even if there is only one.
     *
     * @param sampled the taxa of a tree sample, which stand in when the analysis has neither an alignment nor a tree
     */
    TreeAnalysis readTrees(AnalysisRequest request, Rooting rooting, @Nullable Taxa sampled, Inputs inputs, Job job);
}
