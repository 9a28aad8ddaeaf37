package org.varve.api.model;

import org.varve.api.Inputs;
import org.varve.api.Job;
import org.varve.api.Provider;

/** Reads and validates an analysis and all the files that it names. */
public interface AnalysisReader extends Provider {
    Analysis read(AnalysisRequest request, Inputs inputs, Job job);
}
