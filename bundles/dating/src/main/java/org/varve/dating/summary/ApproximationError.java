package org.varve.dating.summary;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.varve.statistics.Sample;
import org.varve.text.Key;
import org.varve.text.Numbers;

/**
 * How far an approximate likelihood is from the exact one, on the draws where both were computed.
 *
 * @param sd the spread of exact minus approximate log likelihood; a constant difference does no harm
 * @param largestShift the most that reweighting those draws by exact/approximate moves a mean age, in its SDs
 * @param effectiveShare the share of those draws that the weights leave effective
 */
public record ApproximationError(
        @Key("draws_checked") int draws,
        @Key("mean_error") double mean,
        @Key("sd_error") double sd,
        @Key("largest_age_shift_in_sd") double largestShift,
        double effectiveShare) {
    private static final double WORRYING_SD = 1;
    private static final double WORRYING_SHIFT = 0.3;

    public static Optional<ApproximationError> of(Draws all) {
        List<double[]> rows = all.chains().stream()
                .flatMap(List::stream)
                .filter(row -> !Double.isNaN(row[DrawLayout.EXACT_LOG_LIKELIHOOD]))
                .toList();
        if (rows.size() < 2) {
            return Optional.empty();
        }
        double[] errors = rows.stream()
                .mapToDouble(row -> row[DrawLayout.EXACT_LOG_LIKELIHOOD] - row[DrawLayout.LOG_LIKELIHOOD])
                .toArray();
        Sample sample = new Sample(errors);
        double[] weights = Arrays.stream(errors)
                .map(error -> Math.exp(error - sample.quantile(1)))
                .toArray();
        double total = Arrays.stream(weights).sum();
        double largestShift = 0;
        for (int column : all.layout.ages.values()) {
            double shift = IntStream.range(0, weights.length)
                    .mapToDouble(i -> rows.get(i)[column] * (weights[i] / total - 1.0 / weights.length))
                    .sum();
            largestShift = Math.max(largestShift, Math.abs(shift) / new Sample(all.pooled(column)).sd());
        }
        double effective = total
                * total
                / Arrays.stream(weights).map(weight -> weight * weight).sum();
        return Optional.of(
                new ApproximationError(rows.size(), sample.mean(), sample.sd(), largestShift, effective / rows.size()));
    }

    public String text() {
        return "The likelihood was approximated. On " + draws
                + " draws, its log differs from the exact one with an SD of " + Numbers.rounded(sd, 2)
                + ", and reweighting them moves no mean age by more than " + Numbers.rounded(largestShift, 2)
                + " posterior SD, noise included."
                + (sd > WORRYING_SD || largestShift > WORRYING_SHIFT
                        ? " That is too rough to rely on: confirm the ages without --approximate."
                        : "");
    }
}
