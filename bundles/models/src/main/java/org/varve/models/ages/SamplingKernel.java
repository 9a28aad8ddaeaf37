package org.varve.models.ages;

import java.util.List;
import org.varve.api.model.Domain;
import org.varve.api.model.ParameterDeclaration;

/**
 * The kernel of the birth-death process with sampling (Yang and Rannala 2006). Given the root's age t1, a node's age
 * has the CDF H(t)/H(t1). H is scaled so that H'(0) = 1, which keeps it finite when births equal deaths.
 */
record SamplingKernel(double net, double sampledBirth) {
    static final List<ParameterDeclaration> PARAMETERS = List.of(
            new ParameterDeclaration("birth", Domain.POSITIVE, List.of(), -1, null),
            new ParameterDeclaration("death", Domain.POSITIVE, List.of(), -1, null),
            new ParameterDeclaration("sampling", Domain.UNIT, List.of(), 0, null));

    static SamplingKernel of(double[] values) {
        return new SamplingKernel(values[0] - values[1], values[0] * values[2]);
    }

    /** ln((e^(rt) - 1)/r), in terms of which H = E/(1 + ρλE). */
    private double logGrowth(double age) {
        if (net == 0) {
            return Math.log(age);
        }
        return Math.max(net, 0) * age + Math.log(-Math.expm1(-Math.abs(net) * age) / Math.abs(net));
    }

    /** ln(1 + ρλE), without overflow. */
    private double logDivisor(double age) {
        if (net == 0 || sampledBirth == 0) {
            return Math.log(1 + sampledBirth * age);
        }
        double log = Math.log(sampledBirth) + logGrowth(age);
        return Math.max(log, 0) + Math.log(1 + Math.exp(-Math.abs(log)));
    }

    /** ln H'(t). */
    double logDensity(double age) {
        return net * age - 2 * logDivisor(age);
    }

    /** ln(H(to) - H(from)), in a form that subtracts no near-equal numbers. */
    double logMass(double from, double to) {
        if (net == 0) {
            return Math.log((to - from) / ((1 + sampledBirth * from) * (1 + sampledBirth * to)));
        }
        return net * from + logGrowth(to - from) - (from == 0 ? 0 : logDivisor(from)) - logDivisor(to);
    }
}
