package org.varve.api.sampling;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Densities that lead from a model's prior to its posterior, of which most need no exact likelihood. The log marginal
 * likelihood is the constant plus, for each leg, the log ratio of the integrals at its ends.
 *
 * @param standardError the constant's
 */
public record Route(double logConstant, double standardError, List<Leg> legs) {
    /**
     * The densities q exp(βU), for β from 0 to 1. A draw's U is its log likelihood less its log reference.
     *
     * @param powers the first ones to try, rising
     * @param exact whether a draw needs the exact likelihood. One between the ends then costs much more than one at them.
     */
    public record Leg(String name, double[] powers, boolean exact, Chains chains) {}

    /** Opens the chain for a power, with a seed, from its snapshot or from null. */
    public interface Chains {
        Chain open(double power, long seed, @Nullable Snapshot snapshot);
    }
}
