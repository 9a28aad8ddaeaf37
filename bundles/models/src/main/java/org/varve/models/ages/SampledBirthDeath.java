package org.varve.models.ages;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.varve.api.density.Density;
import org.varve.api.model.AgeDensity;
import org.varve.api.model.Domain;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.Prior;
import org.varve.api.model.Ridge;
import org.varve.api.model.TreePrior;

/**
 * A birth-death or Yule prior whose tips are only the share ρ of the living species. Its parameters are the complete
 * process's, and then ρ. See "Incomplete samples" in docs/methods.md.
 */
record SampledBirthDeath(TreePrior complete, Sampling sampling) implements TreePrior {
    /** -ln ρ is exponential with the mean 4: a sample may be complete, or have one species in a million. */
    private static final ParameterDeclaration FRACTION =
            ParameterDeclaration.number(SAMPLING_FRACTION, Domain.UNIT, "beta(alpha=0.25, beta=1)");

    @Override
    public String name() {
        return complete.name();
    }

    @Override
    public String description() {
        return complete.description();
    }

    @Override
    public List<ParameterDeclaration> parameters() {
        return Stream.concat(complete.parameters().stream(), Stream.of(FRACTION))
                .toList();
    }

    @Override
    public boolean needsRootMaximum() {
        return false;
    }

    /** At random, λ′ = ρλ and μ′ = μ - λ(1 - ρ): the diversification stays, and 1 - ε is divided by ρ. */
    @Override
    public AgeDensity density(double[] values, int root, int[] calibrated, int[] uncalibrated) {
        double turnover = values.length > 2 ? values[1] : 0;
        double fraction = values[values.length - 1];
        int tips = calibrated.length + uncalibrated.length + 2;
        return sampling == Sampling.RANDOM
                ? new BirthDeathPrior.Reconstructed(values[0], 1 - (1 - turnover) / fraction, tips)
                : new DiversifiedDensity(
                        new BirthDeathPrior.Reconstructed(values[0], turnover, tips),
                        tips / fraction,
                        Stream.of(calibrated, uncalibrated, new int[] {root})
                                .flatMapToInt(Arrays::stream)
                                .toArray());
    }

    @Override
    public List<Ridge> ridges(List<ModelParameter> bound) {
        int last = bound.size() - 1;
        List<Ridge> ridges = new ArrayList<>(complete.ridges(bound.subList(0, last)));
        if (bound.get(last).isFree() && bound.get(0).isFree()) {
            // The sampled splits crowd around the age -ln(ρ)/d, which this keeps.
            ridges.add(new Ridge("diversification with sampling_fraction", 1, false, (values, step, random) -> {
                double logFraction = Math.log(values[last]);
                values[0] *= Math.exp(step);
                values[last] = Math.exp(logFraction * Math.exp(step));
                return 2 * step + logFraction * Math.expm1(step);
            }));
        }
        if (hasTwoUnknownShares(bound)) {
            ridges.add(new Ridge("turnover with sampling_fraction", 1, false, (values, step, random) -> {
                values[1] = 1 - (1 - values[1]) * Math.exp(step);
                values[2] *= Math.exp(step);
                return values[1] > 0 && values[2] < 1 ? 2 * step : Double.NEGATIVE_INFINITY;
            }));
        }
        return ridges;
    }

    private static boolean hasTwoUnknownShares(List<ModelParameter> bound) {
        return bound.size() > 2 && bound.get(1).isFree() && bound.get(2).isFree();
    }

    /** A random sample's ages see only ρ/(1 - ε), so that ratio can stand for ρ with ε at 0. */
    @Override
    public List<ModelParameter> reduced(List<ModelParameter> bound) {
        if (sampling != Sampling.RANDOM || !hasTwoUnknownShares(bound)) {
            return bound;
        }
        ModelParameter turnover = bound.get(1);
        ModelParameter fraction = bound.get(2);
        Density ratio = new ShareRatio(
                ((Prior.Independent) fraction.prior()).density(), ((Prior.Independent) turnover.prior()).density());
        return List.of(
                bound.get(0),
                new ModelParameter(
                        turnover.name(), turnover.columns(), Domain.UNIT, 0, new Prior.Fixed(new double[1], "")),
                new ModelParameter(
                        fraction.name(), fraction.columns(), Domain.POSITIVE, 0, new Prior.Independent(ratio, "")));
    }
}
