package org.varve.api.model;

import java.util.List;
import java.util.Optional;
import org.varve.api.Provider;
import org.varve.phylo.Topology;

/** A prior on node ages, which the calibration densities multiply. */
public interface TreePrior extends Provider {
    /** The name of the parameter for the share of the living species that are tips. */
    String SAMPLING_FRACTION = "sampling_fraction";

    /**
     * The default prior learns that share from so many taxa on. Fewer have at most three ages below the root, which say nothing
     * of it: its prior alone would then move them.
     */
    int FEWEST_TAXA_TO_LEARN_SAMPLING = 6;

    /** The name of the parameter for the age at which a process with fossils began. */
    String ORIGIN = "origin";

    /**
     * What a prior must know of an analysis whose tips may have ages.
     *
     * @param topology the only one, or an example
     * @param epochs the ages at which rates may shift, rising
     * @param hasOrigin whether the analysis gives {@link #ORIGIN} a prior
     * @param givenLiving whether the process is conditioned on leaving a living sample, and not just any
     */
    record Design(
            Topology topology, boolean fixed, Tips tips, List<Double> epochs, boolean hasOrigin, boolean givenLiving) {}

    /** The rates of a process with fossils between two ages. */
    record Epoch(double from, double to, double speciation, double extinction, double fossilSampling) {}

    /** This prior for a design; empty if it can take neither tips with ages nor epochs. */
    default Optional<TreePrior> through(Design design) {
        return Optional.empty();
    }

    /** Whether a fossil may lie on a branch, as an ancestor of other tips. */
    default boolean hasSampledAncestors() {
        return false;
    }

    /** The process's rates for these values of its parameters, from the present back; empty if it leaves no fossils. */
    default List<Epoch> epochs(double[] values) {
        return List.of();
    }

    /** How the tips were chosen from the living species. */
    enum Sampling {
        RANDOM,
        /** So that they span the oldest splits, as with one species per family. */
        DIVERSIFIED
    }

    /** This prior with {@link #SAMPLING_FRACTION} as one more parameter; empty if it has no such form. */
    default Optional<TreePrior> incomplete(Sampling sampling) {
        return Optional.empty();
    }

    /** Parameters that give the same prior on ages with as few free ones as may be, for a quadrature over them. */
    default List<ModelParameter> reduced(List<ModelParameter> bound) {
        return bound;
    }

    /** The parameters. Each is one number. */
    List<ParameterDeclaration> parameters();

    /** Whether the prior says nothing of the root's age, which a calibration must then bound. */
    boolean needsRootMaximum();

    /** Whether the uncalibrated ages are conditioned on the calibrated ones, so that they leave a lone calibration as it is. */
    default boolean conditionsOnCalibrations() {
        return false;
    }

    /** The distribution of one uncalibrated age, for some values of the parameters. */
    interface Kernel {
        /** The age that has this share of the mass between two ages below it. */
        double between(double[] values, double from, double to, double share);
    }

    /**
     * The kernel if, given the calibrated ages, every ranking that fits them is as likely, and the
     * ages between two calibrated ones are its order statistics. Otherwise empty.
     */
    default Optional<Kernel> kernel() {
        return Optional.empty();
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
