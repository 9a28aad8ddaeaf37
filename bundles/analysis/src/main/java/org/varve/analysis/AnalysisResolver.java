package org.varve.analysis;

import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.varve.analysis.settings.Settings;
import org.varve.api.Job;
import org.varve.api.model.Analysis;
import org.varve.api.model.AnalysisReader;
import org.varve.api.model.AnalysisRequest;
import org.varve.api.model.SequenceData;
import org.varve.phylo.Taxa;

/** Reads an analysis and everything that it names, and resolves every default. */
@Component
public final class AnalysisResolver implements AnalysisReader {
    @Override
    public String name() {
        return "analysis";
    }

    @Override
    public String description() {
        return "Reads TOML analyses and MCMCTree control files.";
    }

    @Override
    public Analysis read(AnalysisRequest request, Rooting rooting, @Nullable Taxa sampled, Job job) {
        AnalysisInputs read = new AnalysisInputs(request, rooting, sampled, job.inputs(), job);
        boolean dated = read.isDated(rooting);
        if (read.taxa.size() < (dated ? 2 : 3)) {
            throw read.settings
                    .location()
                    .error(
                            "The analysis has only " + read.taxa.size() + " taxa.",
                            "A dated tree needs two, and an unrooted one three.");
        }
        if (!dated || !read.isFixed()) {
            requireExact(read);
        }
        Analysis analysis = dated ? new DatedAnalysis(read).build() : new UnrootedAnalysis(read).build();
        if (!analysis.model().isSmooth()) {
            requireExact(read);
        }
        if (read.use() == SequenceData.Use.APPROXIMATE
                && !analysis.model().mixingParameters().isEmpty()) {
            throw read.settings
                    .location()
                    .error(
                            "No quadratic approximation follows the free rates or the estimated weights of a mixture.",
                            "Leave out --approximate, or fix their values in braces.");
        }
        return analysis;
    }

    private static void requireExact(AnalysisInputs read) {
        if (read.use() == SequenceData.Use.APPROXIMATE
                || (read.settings.has(Settings.HESSIANS) && read.use() != SequenceData.Use.IGNORED)) {
            throw read.settings
                    .location()
                    .error(
                            "An approximate likelihood holds only near the best lengths of one topology under one model, and this work goes beyond them.",
                            read.control ? "Set usedata = 1." : "Leave out --approximate.");
        }
    }
}
