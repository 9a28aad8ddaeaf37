package org.varve.dating.summary;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.varve.runs.RunOptions;
import org.varve.statistics.Mixing;
import org.varve.statistics.MonteCarlo;
import org.varve.text.Numbers;

/**
 * The worst of all that the stopping rule watches.
 *
 * @param slowest the quantity with the lowest ESS
 * @param leastAgreed the quantity with the highest R-hat
 * @param splitDifference by how much clade frequencies differ between chains, on average
 * @param weights of the peaks that the draws show; none for a posterior with one
 * @param unweighed the peaks that may matter, and that the chains too seldom enter and leave, in words
 */
public record Verdict(
        double ess,
        String slowest,
        double rhat,
        String leastAgreed,
        double splitDifference,
        List<Weight> weights,
        List<String> unweighed) {
    public static final double MOST_RHAT = 1.02;
    public static final double MOST_SPLIT_DIFFERENCE = 0.02;

    /** The standard error to which a peak's weight must be known, when the ESS asked is the usual one. */
    private static final double WEIGHT_ERROR = 0.02;

    static final Verdict EMPTY = new Verdict(Double.POSITIVE_INFINITY, "", 0, "", 0, List.of(), List.of());

    /** A peak's share of the draws. */
    public record Weight(String peak, MonteCarlo share) {}

    Verdict with(String name, Mixing one) {
        return new Verdict(
                Math.min(ess, one.ess()),
                one.ess() < ess ? name : slowest,
                Math.max(rhat, one.rhat()),
                one.rhat() > rhat ? name : leastAgreed,
                splitDifference,
                weights,
                unweighed);
    }

    Verdict withSplits(double difference) {
        return new Verdict(ess, slowest, rhat, leastAgreed, difference, weights, unweighed);
    }

    public Verdict alsoUnweighed(List<String> more) {
        return withPeaks(
                weights,
                Stream.concat(unweighed.stream(), more.stream()).distinct().toList());
    }

    Verdict withPeaks(List<Weight> shares, List<String> unknown) {
        return new Verdict(ess, slowest, rhat, leastAgreed, splitDifference, shares, unknown);
    }

    /** Whether the chains agree with each other. */
    public boolean agrees() {
        return rhat <= MOST_RHAT && splitDifference <= MOST_SPLIT_DIFFERENCE && unweighed.isEmpty();
    }

    private static double allowedError(int targetEss) {
        return WEIGHT_ERROR * Math.sqrt((double) RunOptions.USUAL_ESS / targetEss);
    }

    private Optional<Weight> leastKnown() {
        return weights.stream().max(Comparator.comparingDouble(weight -> weight.share.standardError()));
    }

    /** How many times as many draws the target needs. */
    public double shortfall(int targetEss) {
        return Math.max(
                targetEss / Math.max(1, ess),
                leastKnown()
                        .map(weight -> Math.pow(weight.share.standardError() / allowedError(targetEss), 2))
                        .orElse(0.0));
    }

    /** Each condition of the stopping rule that does not hold, in words. */
    public List<String> unmet(int targetEss) {
        List<String> unmet = new ArrayList<>();
        if (!unweighed.isEmpty()) {
            unmet.add("the chains too seldom enter and leave the peak with "
                    + String.join(", and the peak with ", unweighed) + ", so the peaks' weights are unknown");
        }
        if (!(ess >= targetEss)) {
            unmet.add("the ESS of " + slowest + " is " + (long) ess + ", and must be " + targetEss);
        }
        if (!(rhat <= MOST_RHAT)) {
            unmet.add("the R-hat of " + leastAgreed + " is " + above(rhat) + ", and must be at most " + MOST_RHAT);
        }
        if (splitDifference > MOST_SPLIT_DIFFERENCE) {
            unmet.add("the chains' clade frequencies are " + above(splitDifference)
                    + " apart on average, and must be at most " + MOST_SPLIT_DIFFERENCE);
        }
        leastKnown()
                .filter(weight -> unweighed.isEmpty() && weight.share.standardError() > allowedError(targetEss))
                .ifPresent(weight -> unmet.add("the weight of the peak with " + weight.peak + " has an error of "
                        + above(weight.share.standardError()) + ", which must be at most "
                        + Numbers.rounded(allowedError(targetEss), 2)));
        return unmet;
    }

    /** Rounded up, so that a figure over its limit never reads as the limit. */
    private static String above(double value) {
        return Numbers.fixed(Math.ceil(1000 * value) / 1000, 3);
    }
}
