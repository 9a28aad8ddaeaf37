package org.varve.dating.summary;

import java.util.List;
import java.util.Optional;
import org.varve.api.density.Density;
import org.varve.api.model.Calibration;

/**
 * The age of one node, as a row of ages.tsv.
 *
 * @param named whether it is the root, or has a calibration or a name from the user
 * @param probability that its taxa are a clade
 * @param calibrations those that date it
 * @param prior its effective prior, if a provider of them is installed
 */
public record NodeAge(
        String label,
        boolean named,
        List<String> taxa,
        double probability,
        Estimate estimate,
        List<Calibration> calibrations,
        Optional<Density> prior) {}
