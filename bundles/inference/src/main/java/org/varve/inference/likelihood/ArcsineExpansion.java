package org.varve.inference.likelihood;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import org.varve.api.likelihood.BranchHessian;
import org.varve.api.model.Model;
import org.varve.domain.SplitMatch;
import org.varve.inference.state.ParameterSpace;

/** MCMCTree's approximate likelihood: another program's Hessian, on the scale u = 2 asin √(κ(1 - e^(-b/κ))). */
public final class ArcsineExpansion {
    private ArcsineExpansion() {}

    public static Expansion of(Model model, ParameterSpace space, int clock, BranchHessian locus, int states) {
        double kappa = (states - 1.0) / states;
        DoubleUnaryOperator scale = length -> 2 * Math.asin(Math.sqrt(kappa * (1 - Math.exp(-length / kappa))));
        SplitMatch match = new SplitMatch(model.topology(), locus);
        Axes axes = new Axes(model, space, clock, match.taxa(), scale);
        int[] branchOf = match.branchOfEdge();
        int count = branchOf.length;
        double[] lengths = Arrays.stream(branchOf)
                .mapToDouble(branch -> locus.lengths()[branch])
                .toArray();
        double[] centre = Arrays.stream(lengths).map(scale).toArray();
        double[] first = new double[count];
        double[] second = new double[count];
        for (int i = 0; i < count; i++) {
            // The derivatives of b(u) = -κ ln(1 - sin²(u/2)/κ); the divisor is e^(-b/κ).
            double growth = Math.exp(lengths[i] / kappa);
            first[i] = growth * Math.sin(centre[i]) / 2;
            second[i] = growth * Math.cos(centre[i]) / 2 + first[i] * first[i] / kappa;
        }
        double[] slope = new double[count];
        Precision precision = Precision.dense(count);
        for (int i = 0; i < count; i++) {
            double gradient = locus.gradient()[branchOf[i]];
            slope[i] = gradient * first[i];
            for (int j = 0; j < count; j++) {
                precision.addTwice(i, j, -locus.hessian()[branchOf[i]][branchOf[j]] * (first[i] * first[j]) / 2);
            }
            precision.addTwice(i, i, -gradient * second[i] / 2);
        }
        return new Expansion(axes, lengths, centre, 0, slope, precision, Remainder.none(count));
    }
}
