package org.varve.dating.summary;

import java.util.List;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Calibration;

/**
 * The age of one node, as a row of ages.tsv.
 *
 * @param named whether it is the root, or has a calibration or a name from the user
 * @param probability that its taxa are a clade
 * @param modes its peaks, if it has several
 * @param calibrations those that date it
 * @param tree of which it is a clade
 */
public record NodeAge(
        String label,
        boolean named,
        Ancestor node,
        List<String> taxa,
        double probability,
        Estimate estimate,
        List<Mode> modes,
        List<Calibration> calibrations,
        Tree tree) {
    /** Where fossils are tips, there is a tree of all taxa and one of the living alone. */
    public enum Tree {
        ALL,
        LIVING,
        BOTH
    }
}
