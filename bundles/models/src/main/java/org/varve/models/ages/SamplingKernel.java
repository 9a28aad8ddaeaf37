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

    /** G = (1 - e^(-|r|t))/|r|, given the exponential. Its series serves where the difference would lose digits. */
    private double span(double age, double decay) {
        double z = Math.abs(net) * age;
        return net == 0
                ? age
                : z < 0.01
                        ? age * (1 - z / 2 * (1 - z / 3 * (1 - z / 4 * (1 - z / 5 * (1 - z / 6)))))
                        : (1 - decay) / Math.abs(net);
    }

    private double decay(double age) {
        return net == 0 ? 1 : Math.exp(-Math.abs(net) * age);
    }

    /** ln D, where H' = e^(-|r|t)/D², and D = ρλG + e^(-rt) if r > 0, or else ρλG + 1. Nothing overflows. */
    private double logDivisor(double age) {
        if (sampledBirth == 0 || age == 0) {
            return -Math.max(net, 0) * age;
        }
        return Math.log(divisor(age));
    }

    private double divisor(double age) {
        double decay = decay(age);
        return sampledBirth * span(age, decay) + (net > 0 ? decay : 1);
    }

    /** ln H'(t). */
    double logDensity(double age) {
        return -Math.abs(net) * age - 2 * logDivisor(age);
    }

    /** The inverse of the CDF between two ages. From the lower one on, the mass is in proportion to G/D. */
    double between(double from, double to, double share) {
        double rest = (1 - share) * Math.exp(logDivisor(to) - logDivisor(from));
        double span = share * span(to - from, decay(to - from)) / (rest + share);
        double rate = Math.abs(net);
        double rise = net == 0
                ? span
                : rate * span < 0.5
                        ? -Math.log1p(-rate * span) / rate
                        : -Math.log((rest + share * decay(to - from)) / (rest + share)) / rate;
        return Math.min(to, from + rise);
    }

    /** ln(H(to) - H(from)), in a form that subtracts no near-equal numbers. */
    double logMass(double from, double to) {
        if (net == 0) {
            return Math.log((to - from) / ((1 + sampledBirth * from) * (1 + sampledBirth * to)));
        }
        return -Math.abs(net) * from + Math.log(span(to - from, decay(to - from))) - logDivisor(from) - logDivisor(to);
    }
}
