package org.varve.inference.reference;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import org.apache.commons.math3.special.Gamma;
import org.jspecify.annotations.Nullable;
import org.varve.inference.prior.LogPrior;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Changes;
import org.varve.inference.state.Position;

/**
 * A gamma density on each branch's length on each clock of a fixed tree, fitted to draws. Under a relaxed clock it takes the
 * place of the rates' density, and so leaves the ages to their prior. Under a strict clock it multiplies the prior. See
 * "Marginal likelihoods on a fixed tree" in docs/methods.md.
 *
 * @param branches by clock and node, but for the root
 * @param parameters null to leave the substitution parameters to their prior
 */
public record LengthReference(Branch[][] branches, @Nullable ParameterReference parameters)
        implements ReferenceTerms.Source {
    /** A strict clock has one age for two branches, so the product of their densities would be twice too sharp. */
    private static final double STRICT_POWER = 0.5;

    /** The density of a log length. */
    record Branch(double shape, double rate, double logConstant) {
        /** Near the peak of the likelihood (Minka 2002), which also suits draws that are all but 0. */
        static Branch fit(double[] logs, double power) {
            double mean =
                    Math.max(1e-12, Arrays.stream(logs).map(Math::exp).average().orElseThrow());
            double gap = Math.max(
                    1e-9, Math.log(mean) - Arrays.stream(logs).average().orElseThrow());
            double shape = (3 - gap + Math.sqrt((gap - 3) * (gap - 3) + 24 * gap)) / (12 * gap);
            double rate = shape / mean;
            return new Branch(power * shape, power * rate, power * (shape * Math.log(rate) - Gamma.logGamma(shape)));
        }

        double logDensity(double logLength) {
            return logConstant + shape * logLength - rate * Math.exp(logLength);
        }
    }

    public static LengthReference fit(List<Position> draws, boolean relaxed) {
        double[][] first = draws.get(0).logLengths();
        Branch[][] branches = new Branch[first.length][first[0].length - 1];
        for (int index = 0; index < branches.length; index++) {
            int clock = index;
            Arrays.setAll(
                    branches[clock],
                    branch -> Branch.fit(
                            draws.stream()
                                    .mapToDouble(draw -> draw.logLengths()[clock][branch])
                                    .toArray(),
                            relaxed ? 1 : STRICT_POWER));
        }
        return new LengthReference(branches, null);
    }

    public LengthReference with(ParameterReference others) {
        return new LengthReference(branches, others);
    }

    @Override
    public Optional<double[]> logMass() {
        return Optional.empty();
    }

    @Override
    public ReferenceTerms at(ChainState state, LogPrior prior) {
        return new Terms(branches, state, parameters == null ? () -> 0 : parameters.overPrior(state, prior));
    }

    private static final class Terms implements ReferenceTerms {
        private final Branch[][] branches;
        private final ChainState state;
        private final DoubleSupplier parameters;
        private final double[][] lengthTerms;
        private final double[] parameterTerm = new double[1];

        Terms(Branch[][] branches, ChainState state, DoubleSupplier parameters) {
            this.branches = branches;
            this.state = state;
            this.parameters = parameters;
            lengthTerms = new double[branches.length][branches[0].length];
        }

        private double term(int clock, int branch) {
            return branches[clock][branch].logDensity(state.logLengths[clock][branch]);
        }

        @Override
        public double overPrior() {
            parameterTerm[0] = parameters.getAsDouble();
            double sum = parameterTerm[0];
            for (int clock = 0; clock < branches.length; clock++) {
                for (int branch = 0; branch < branches[clock].length; branch++) {
                    lengthTerms[clock][branch] = term(clock, branch);
                    sum += lengthTerms[clock][branch];
                }
            }
            return sum;
        }

        @Override
        public double after(boolean seen, double before) {
            Changes changes = state.changes;
            double rise = changes.parameters.size() == 0
                    ? 0
                    : state.journal.replace(parameterTerm, 0, parameters.getAsDouble());
            for (int clock = changes.firstClock; clock <= changes.lastClock; clock++) {
                for (int i = 0; i < changes.lengths.size(); i++) {
                    int branch = changes.lengths.get(i);
                    if (branch < branches[clock].length) {
                        rise += state.journal.replace(lengthTerms[clock], branch, term(clock, branch));
                    }
                }
            }
            return before + rise;
        }

        @Override
        public boolean replacesRates() {
            return state.isRelaxed();
        }
    }
}
