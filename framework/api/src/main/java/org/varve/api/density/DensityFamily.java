package org.varve.api.density;

import java.util.List;
import java.util.Optional;
import org.varve.api.Provider;

/** A named family of densities. It describes its parameters, and never parses text. */
public interface DensityFamily extends Provider {
    /** The parameters, in the order in which they may be given without names. */
    List<DensityParameter> parameters();

    /** Makes a normalised density, or throws an {@code InputException} for values that make none. */
    Density create(DensityArguments arguments);

    /** Whether a calibration with this family is on the clade's stem unless it says otherwise. */
    default boolean isForStems() {
        return false;
    }

    /** An assumption that every analysis with this family must be told of. */
    default Optional<String> caveat() {
        return Optional.empty();
    }
}
