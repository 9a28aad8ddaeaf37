package org.varve.inference.likelihood;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import org.varve.api.likelihood.BranchHessian;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.domain.SplitMatch;
import org.varve.inference.state.ParameterSpace;

/** MCMCTree's approximate likelihood: another program's Hessian, carried by the chain rule to a transform of the lengths. */
public final class GivenExpansion {
    /** MCMCTree takes the logarithm of a length below the first of these only after adding the second. */
    private static final double SHORT_LENGTH = 1e-5;

    private static final double LOG_OFFSET = 0.1;

    /** One edge's scale u(b), with db/du and d²b/du² at its best length. */
    record Scale(LengthScale ofLength, double first, double second) {}

    private GivenExpansion() {}

    static Scale scale(SequenceData.Transform transform, int states, double best) {
        return switch (transform) {
            case NONE -> new Scale(new LengthScale(length -> length, length -> length), 1, 0);
            case SQUARE_ROOT -> new Scale(LengthScale.SQUARE_ROOT, 2 * Math.sqrt(best), 2);
            case LOGARITHM -> {
                double offset = best < SHORT_LENGTH ? LOG_OFFSET : 0;
                yield new Scale(
                        new LengthScale(length -> Math.log(length + offset), length -> length / (length + offset)),
                        best + offset,
                        best + offset);
            }
            case ARCSINE -> {
                double kappa = (states - 1.0) / states;
                DoubleUnaryOperator angle = length -> 2 * Math.asin(Math.sqrt(kappa * (1 - Math.exp(-length / kappa))));
                // The derivatives of b(u) = -κ ln(1 - sin²(u/2)/κ); the divisor is e^(-b/κ).
                double centre = angle.applyAsDouble(best);
                double growth = Math.exp(best / kappa);
                double first = growth * Math.sin(centre) / 2;
                DoubleUnaryOperator rise = length -> {
                    double decay = Math.exp(-length / kappa);
                    double differing = kappa * (1 - decay);
                    return differing > 0 ? length * decay / Math.sqrt(differing * (1 - differing)) : 0;
                };
                yield new Scale(
                        new LengthScale(angle, rise), first, growth * Math.cos(centre) / 2 + first * first / kappa);
            }
        };
    }

    public static Expansion of(Model model, ParameterSpace space, int clock, SequenceData.Hessians data) {
        BranchHessian locus = data.loci().get(clock);
        SplitMatch match = new SplitMatch(model.topology(), locus);
        int[] branchOf = match.branchOfEdge();
        int count = branchOf.length;
        double[] lengths = Arrays.stream(branchOf)
                .mapToDouble(branch -> locus.lengths()[branch])
                .toArray();
        Scale[] scales = Arrays.stream(lengths)
                .mapToObj(best -> scale(data.transform(), data.states(), best))
                .toArray(Scale[]::new);
        Axes axes = new Axes(model, space, clock, match.taxa(), edge -> scales[edge].ofLength(), new int[0]);
        double[] centre = new double[count];
        Arrays.setAll(centre, edge -> axes.onScale(edge, lengths[edge]));
        double[] slope = new double[count];
        Precision precision = Precision.dense(count);
        for (int i = 0; i < count; i++) {
            double gradient = locus.gradient()[branchOf[i]];
            slope[i] = gradient * scales[i].first();
            for (int j = 0; j < count; j++) {
                precision.addTwice(
                        i, j, -locus.hessian()[branchOf[i]][branchOf[j]] * (scales[i].first() * scales[j].first()) / 2);
            }
            precision.addTwice(i, i, -gradient * scales[i].second() / 2);
        }
        return new Expansion(axes, lengths, centre, 0, slope, precision, Remainder.none(count), Skew.NONE);
    }
}
