package org.varve.api.density;

import org.varve.api.Job;
import org.varve.api.Provider;

/** Reads density expressions, with whichever families are installed. */
public interface DensityParser extends Provider {
    Density parse(String expression, Job job);
}
