package org.varve.api.model;

import org.jspecify.annotations.Nullable;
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

    /**
     * Reads through the job's inputs.
     *
     * @param sampled the taxa of a tree sample, which stand in when the analysis has neither an alignment nor a tree
     */
    Analysis read(AnalysisRequest request, Rooting rooting, @Nullable Taxa sampled, Job job);

    default Analysis read(AnalysisRequest request, Rooting rooting, Job job) {
        return read(request, rooting, null, job);
    }
}
