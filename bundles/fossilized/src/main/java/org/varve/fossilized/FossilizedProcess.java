package org.varve.fossilized;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.varve.api.Citation;
import org.varve.api.model.AgeDensity;
import org.varve.api.model.Domain;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.Ridge;
import org.varve.api.model.TreePrior;
import org.varve.text.Numbers;

/**
 * The fossilized prior of one analysis. Its parameters are the diversification, the turnover and the fossil proportion of
 * each epoch from the present back, then any origin, and then any sampling fraction.
 *
 * @param shifts the ages between the epochs, rising
 * @param sampling empty if ρ is no parameter: it is then 1 or, without a living tip, 0
 */
record FossilizedProcess(
        List<Double> shifts, int living, boolean hasOrigin, boolean givenLiving, Optional<Sampling> sampling)
        implements TreePrior {
    private static final int PER_EPOCH = 3;
    private static final String UNIFORM = "uniform(min=0, max=1)";

    @Override
    public String name() {
        return FossilizedPrior.NAME;
    }

    @Override
    public String description() {
        return "A birth-death process that leaves fossils, which may be ancestors of other tips.";
    }

    @Override
    public List<Citation> citations() {
        List<Citation> citations = new ArrayList<>(List.of(
                new Citation("Stadler 2010", "Journal of Theoretical Biology 267: 396–404"),
                new Citation("Gavryushkina et al. 2014", "PLoS Computational Biology 10: e1003919")));
        if (isDiversified()) {
            citations.add(new Citation("Zhang et al. 2016", "Systematic Biology 65: 228–249"));
        }
        return citations;
    }

    private boolean isDiversified() {
        return sampling.equals(Optional.of(Sampling.DIVERSIFIED));
    }

    @Override
    public Optional<TreePrior> incomplete(Sampling scheme) {
        return Optional.<TreePrior>of(
                        new FossilizedProcess(shifts, living, hasOrigin, givenLiving, Optional.of(scheme)))
                .filter(any -> living > 0 || scheme == Sampling.RANDOM);
    }

    @Override
    public List<ParameterDeclaration> parameters() {
        List<ParameterDeclaration> all = new ArrayList<>();
        for (int epoch = 1; epoch <= shifts.size() + 1; epoch++) {
            String suffix = shifts.isEmpty() ? "" : "_" + epoch;
            all.add(new ParameterDeclaration(
                    "diversification" + suffix, Domain.POSITIVE, List.of(), -1, FossilizedProcess::growth));
            all.add(ParameterDeclaration.number("turnover" + suffix, Domain.UNIT, UNIFORM));
            all.add(ParameterDeclaration.number("fossil_proportion" + suffix, Domain.UNIT, UNIFORM));
        }
        if (hasOrigin) {
            all.add(new ParameterDeclaration(
                    ORIGIN, Domain.POSITIVE, List.of(), 1, (timeScale, taxa) -> "exponential(mean=" + timeScale + ")"));
        }
        if (sampling.isPresent()) {
            all.add(ParameterDeclaration.number(SAMPLING_FRACTION, Domain.UNIT, "beta(alpha=0.25, beta=1)"));
        }
        return all;
    }

    /** Centred on the rate that would grow the tree's tips in its time. */
    private static String growth(double timeScale, int taxa) {
        return "lognormal(meanlog=" + Numbers.rounded(Math.log(Math.log(taxa) / timeScale), 12) + ", sdlog=1.5)";
    }

    @Override
    public boolean needsRootMaximum() {
        return !hasOrigin;
    }

    @Override
    public boolean hasSampledAncestors() {
        return true;
    }

    /** λ = d/(1 - ε), μ = λε and ψ = μs/(1 - s). */
    @Override
    public List<Epoch> epochs(double[] values) {
        List<Epoch> epochs = new ArrayList<>();
        for (int i = 0; i <= shifts.size(); i++) {
            double turnover = values[PER_EPOCH * i + 1];
            double proportion = values[PER_EPOCH * i + 2];
            double speciation = values[PER_EPOCH * i] / (1 - turnover);
            epochs.add(new Epoch(
                    i == 0 ? 0 : shifts.get(i - 1),
                    i == shifts.size() ? Double.POSITIVE_INFINITY : shifts.get(i),
                    speciation,
                    speciation * turnover,
                    speciation * turnover * proportion / (1 - proportion)));
        }
        return epochs;
    }

    @Override
    public AgeDensity density(double[] values, int root, int[] calibrated, int[] uncalibrated) {
        return new FossilizedDensity(
                new FossilizedDensity.Conditions(
                        epochs(values),
                        sampling.isPresent() ? values[values.length - 1] : Math.min(living, 1),
                        isDiversified(),
                        living,
                        hasOrigin ? values[PER_EPOCH * (shifts.size() + 1)] : Double.NaN,
                        givenLiving),
                1);
    }

    /** Fossils fix ψ, and splits fix λ, far better than any one parameter. */
    @Override
    public List<Ridge> ridges(List<ModelParameter> bound) {
        List<Ridge> ridges = new ArrayList<>();
        for (int first = 0; first < PER_EPOCH * (shifts.size() + 1); first += PER_EPOCH) {
            for (int[] pair : new int[][] {{first, first + 1}, {first + 1, first + 2}}) {
                ModelParameter rising = bound.get(pair[0]);
                ModelParameter falling = bound.get(pair[1]);
                if (rising.isFree() && falling.isFree()) {
                    // ln ψ = ln d + logit ε + logit s, which either pair keeps.
                    ridges.add(new Ridge(
                            rising.name() + " against " + falling.name(),
                            1,
                            false,
                            (values, step, random) ->
                                    shift(values, pair[0], rising, step) + shift(values, pair[1], falling, -step)));
                }
            }
        }
        if (shifts.isEmpty() && bound.subList(0, PER_EPOCH).stream().allMatch(ModelParameter::isFree)) {
            ridges.add(
                    sampling.equals(Optional.of(Sampling.RANDOM))
                                    && bound.get(bound.size() - 1).isFree()
                            ? new Ridge(
                                    "rates with sampling_fraction",
                                    1,
                                    false,
                                    (values, step, random) -> resample(values, step))
                            : new Ridge(
                                    "speciation against fossil sampling",
                                    1,
                                    false,
                                    (values, step, random) -> trade(values, step)));
        }
        return ridges;
    }

    /** A step in a log or a logit. Returns its log Jacobian in the value. */
    private static double shift(double[] values, int index, ModelParameter parameter, double step) {
        double shrink = parameter.domain() == Domain.UNIT ? 1 + values[index] * Math.expm1(step) : 1;
        values[index] *= Math.exp(step) / shrink;
        return step - 2 * Math.log(shrink);
    }

    /** The splits see only λρ, λψ and λ - μ - ψ, which this keeps as ρ rises by e^δ. */
    private double resample(double[] values, double step) {
        values[values.length - 1] *= Math.exp(step);
        return values[values.length - 1] < 1 ? step + trade(values, step) : Double.NEGATIVE_INFINITY;
    }

    /** Keeps the last two of those as ψ rises by e^δ, which is enough where few taxa live. In λ, μ and ψ its Jacobian is 1. */
    private double trade(double[] values, double step) {
        Epoch old = epochs(values).get(0);
        double speciation = old.speciation() * Math.exp(-step);
        double fossilSampling = old.fossilSampling() * Math.exp(step);
        double net = values[0] - old.fossilSampling() + fossilSampling;
        double before = logVolume(values);
        values[0] = net;
        values[1] = 1 - net / speciation;
        values[2] = fossilSampling / (speciation - net + fossilSampling);
        return net > 0 && net < speciation ? before - logVolume(values) : Double.NEGATIVE_INFINITY;
    }

    /** The log of the volume of λ, μ and ψ per volume of d, ε and s. */
    private static double logVolume(double[] values) {
        return 2 * Math.log(values[0] / (1 - values[2])) + Math.log(values[1]) - 3 * Math.log1p(-values[1]);
    }
}
