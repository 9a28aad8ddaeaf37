package org.varve.api.calibration;

import org.varve.api.Provider;
import org.varve.api.density.Range;

/** Turns a checkpoint's fossil bounds into the density by which an estimated age is scored. */
public interface CheckpointScorer extends Provider {
    /** A density expression for a minimum above 0 and a maximum that may be infinite. */
    String density(Range bounds);
}
