package org.varve.models.ages;

import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.model.AgeDensity;
import org.varve.api.model.Domain;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.Ridge;
import org.varve.api.model.TreePrior;
import org.varve.text.Numbers;

/** The birth-death process conditioned on its number of tips (Gernhard 2008), as in BEAST. */
@Component
public final class BirthDeathPrior implements TreePrior {
    /** By default, centred on the rate that would grow the tree's tips in its time. */
    static final ParameterDeclaration DIVERSIFICATION = new ParameterDeclaration(
            "diversification",
            Domain.POSITIVE,
            List.of(),
            -1,
            (timeScale, taxa) ->
                    "lognormal(meanlog=" + Numbers.rounded(Math.log(Math.log(taxa) / timeScale), 12) + ", sdlog=1.5)");

    @Override
    public String name() {
        return "birth-death";
    }

    @Override
    public String description() {
        return "A birth-death process, with its net diversification and its turnover sampled.";
    }

    @Override
    public List<Citation> citations() {
        return List.of(new Citation("Gernhard 2008", "Journal of Theoretical Biology 253: 769–778"));
    }

    @Override
    public List<ParameterDeclaration> parameters() {
        return List.of(DIVERSIFICATION, ParameterDeclaration.number("turnover", Domain.UNIT, "uniform(min=0, max=1)"));
    }

    @Override
    public Optional<TreePrior> incomplete(Sampling sampling) {
        return Optional.of(new SampledBirthDeath(this, sampling));
    }

    /** The recent splits show the birth rate d/(1 - ε) far better than either of its parts. */
    @Override
    public List<Ridge> ridges(List<ModelParameter> bound) {
        if (!bound.get(0).isFree() || !bound.get(1).isFree()) {
            return List.of();
        }
        return List.of(new Ridge("diversification with turnover", 2, false, (values, step, random) -> {
            values[0] *= Math.exp(step);
            values[1] = 1 - (1 - values[1]) * Math.exp(step);
            return values[1] > 0 ? 2 * step : Double.NEGATIVE_INFINITY;
        }));
    }

    @Override
    public boolean needsRootMaximum() {
        return false;
    }

    @Override
    public AgeDensity density(double[] values, int root, int[] calibrated, int[] uncalibrated) {
        return new Reconstructed(values[0], values[1], calibrated.length + uncalibrated.length + 2);
    }

    /** d^(n-1) (1-ε)^n · e^(-d t_root)/(1 - ε e^(-d t_root)) · Π e^(-d t)/(1 - ε e^(-d t))², over all internal nodes. */
    record Reconstructed(double diversification, double turnover, int tips) implements AgeDensity {
        private double logSurvivors(double age) {
            return turnover == 0 ? 0 : Math.log(1 - turnover * Math.exp(-diversification * age));
        }

        @Override
        public double nodeTerm(double age) {
            return -diversification * age - 2 * logSurvivors(age);
        }

        @Override
        public double rootTerm(double age) {
            return (tips - 1) * Math.log(diversification)
                    + tips * Math.log(1 - turnover)
                    - 2 * diversification * age
                    - 3 * logSurvivors(age);
        }
    }
}
