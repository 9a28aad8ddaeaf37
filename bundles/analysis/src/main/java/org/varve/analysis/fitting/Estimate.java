package org.varve.analysis.fitting;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.varve.api.model.Domain;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Prior;
import org.varve.api.model.SiteModel;
import org.varve.phylo.Topology;

/**
 * Where a search for the greatest likelihood starts or ends.
 *
 * @param lengths by the node below the branch
 * @param coordinates those of each free parameter, by its columns: logs, but for a proportion its logit
 */
record Estimate(double logLikelihood, double[] lengths, Map<List<String>, double[]> coordinates) {
    private static final double FIRST_LENGTH = 0.05;

    static Estimate first(Topology topology) {
        double[] lengths = new double[topology.nodes()];
        Arrays.fill(lengths, FIRST_LENGTH);
        return new Estimate(Double.NEGATIVE_INFINITY, lengths, Map.of());
    }

    /** A parameter that has not been fitted starts at 1, at equal parts, or at a proportion of an eighth. */
    double[] coordinatesOf(ModelParameter parameter) {
        return coordinates.getOrDefault(
                parameter.columns(),
                parameter.domain() == Domain.UNIT ? new double[] {-2} : new double[parameter.size()]);
    }

    double[] values(SiteModel model) {
        return model.parameters().stream()
                .flatMapToDouble(parameter -> Arrays.stream(
                        parameter.prior() instanceof Prior.Fixed fixed
                                ? fixed.values()
                                : values(parameter.domain(), coordinatesOf(parameter))))
                .toArray();
    }

    private static double[] values(Domain domain, double[] coordinates) {
        double[] powers = Arrays.stream(coordinates).map(Math::exp).toArray();
        double sum = Arrays.stream(powers).sum();
        return Arrays.stream(powers)
                .map(power -> switch (domain) {
                    case POSITIVE -> power;
                    case UNIT -> power / (1 + power);
                    case SIMPLEX -> power / sum;
                })
                .toArray();
    }
}
