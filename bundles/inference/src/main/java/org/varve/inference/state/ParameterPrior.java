package org.varve.inference.state;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.special.Gamma;
import org.varve.api.density.Density;
import org.varve.api.model.Domain;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Prior;

/** The density of one parameter's components. */
final class ParameterPrior {
    private final ModelParameter parameter;
    private final Density[] densities;
    private final double logDirichletConstant;

    ParameterPrior(ModelParameter parameter) {
        this.parameter = parameter;
        densities = parameter.densities().toArray(Density[]::new);
        double[] concentrations = {1};
        if (parameter.prior() instanceof Prior.Dirichlet dirichlet) {
            concentrations = dirichlet.concentrations();
        } else if (parameter.prior() instanceof Prior.AverageAndShares shared) {
            concentrations = DoubleStream.generate(shared::concentration)
                    .limit(parameter.size())
                    .toArray();
        }
        logDirichletConstant = Gamma.logGamma(Arrays.stream(concentrations).sum())
                - Arrays.stream(concentrations).map(Gamma::logGamma).sum();
    }

    double logDensity(double[] values, int first) {
        Prior prior = parameter.prior();
        double sum = logDirichletConstant;
        for (int k = 0; k < densities.length; k++) {
            sum += densities[k].logDensity(values[first + k]);
        }
        if (prior instanceof Prior.Dirichlet dirichlet) {
            for (int k = 0; k < parameter.size(); k++) {
                sum += (dirichlet.concentrations()[k] - 1) * Math.log(values[first + k]);
            }
        } else if (prior instanceof Prior.AverageAndShares shared) {
            sum += averageAndShares(shared, values, first);
        }
        return sum;
    }

    /** With total S over L components: f(S/L)/L · Π (x/S)^(α-1) · S^(1-L) (dos Reis et al. 2014). */
    private double averageAndShares(Prior.AverageAndShares prior, double[] values, int first) {
        int size = parameter.size();
        double total = 0;
        double sum = 0;
        for (int k = 0; k < size; k++) {
            double value = values[first + k];
            double x = prior.squared() ? value * value : value;
            total += x;
            sum += prior.concentration() == 1 ? 0 : (prior.concentration() - 1) * Math.log(x);
            sum += prior.squared() ? Math.log(2 * value) : 0;
        }
        return sum
                + prior.average().logDensity(total / size)
                + (1 - size * prior.concentration()) * Math.log(total)
                - Math.log(size);
    }

    /** Components at which the density is high. */
    double[] typical() {
        Prior prior = parameter.prior();
        if (prior instanceof Prior.Dirichlet dirichlet) {
            double total = Arrays.stream(dirichlet.concentrations()).sum();
            return Arrays.stream(dirichlet.concentrations())
                    .map(concentration -> concentration / total)
                    .toArray();
        }
        double[] components = new double[parameter.size()];
        if (prior instanceof Prior.AverageAndShares shared) {
            double median = median(shared.average());
            Arrays.fill(components, shared.squared() ? Math.sqrt(median) : median);
        } else if (densities.length > 0) {
            Arrays.setAll(components, k -> median(densities[k]));
        }
        return components;
    }

    /** Near the median of the part within the domain, but off it, since a mixture may have a gap there. */
    private double median(Density density) {
        double from = density.cdf(0);
        double to = parameter.domain() == Domain.UNIT ? density.cdf(1) : 1;
        double median = density.quantile(from + 0.5031 * (to - from));
        return Math.max(median, 1e-12 * density.quantile(from + 0.999 * (to - from)));
    }
}
