package org.varve.api.model;

import java.util.List;
import org.varve.api.Provider;

/** A prior on node ages, which the calibration densities multiply. */
public interface TreePrior extends Provider {
    /** The parameters. Each is one number. */
    List<ParameterDeclaration> parameters();

    /** Whether the prior says nothing of the root's age, which a calibration must then bound. */
    boolean needsRootMaximum();

    /** Whether the uncalibrated ages are conditioned on the calibrated ones, so that they leave a lone calibration as it is. */
    default boolean conditionsOnCalibrations() {
        return false;
    }

    /** The moves of several free parameters together, given the parameters with their priors. */
    default List<Ridge> ridges(List<ModelParameter> bound) {
        return List.of();
    }

    /**
     * The density for one chain. Its nodes may have any numbers: the root's need not be the highest.
     *
     * @param calibrated the nodes besides the root that have a calibration
     * @param uncalibrated the other internal nodes besides the root; of tied nodes, only one is in either list
     */
    AgeDensity density(double[] values, int root, int[] calibrated, int[] uncalibrated);
}
