package org.varve.trees;

import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.varve.statistics.Mixing;
import org.varve.statistics.MonteCarlo;
import org.varve.statistics.Sample;

/** The figures of one quantity over all chains. The note says what is amiss, or why there is no ESS. */
record TraceSummary(
        String name,
        double mean,
        double sd,
        double median,
        double hpdLow,
        double hpdHigh,
        double ess,
        double rhat,
        String note) {
    private static final double LOW_ESS = 200;
    private static final double HIGH_RHAT = 1.02;
    private static final int FEWEST_DRAWS = 4;

    /** Values that differ by this share, or that lie so near an exact 0, differ only by rounding. */
    private static final double ROUNDING = 1e-12;

    static TraceSummary of(String name, double[][] chains) {
        double[] all = Arrays.stream(chains).flatMapToDouble(Arrays::stream).toArray();
        Sample sample = new Sample(all);
        int shortest =
                Arrays.stream(chains).mapToInt(chain -> chain.length).min().orElseThrow();
        String note = !Arrays.stream(all).allMatch(Double::isFinite)
                ? "not finite"
                : isConstant(all, sample) ? "constant" : shortest < FEWEST_DRAWS ? "too few draws" : "";
        double ess = Double.NaN;
        double rhat = Double.NaN;
        if (note.isEmpty()) {
            // R-hat needs chains of one length, so it takes the end of each.
            double[][] ends = Arrays.stream(chains)
                    .map(chain -> Arrays.copyOfRange(chain, chain.length - shortest, chain.length))
                    .toArray(double[][]::new);
            Mixing mixing = Mixing.of(ends, Mixing.normalScores(shortest * chains.length));
            ess = shortest * chains.length == all.length
                    ? mixing.ess()
                    : MonteCarlo.of(chains).ess();
            rhat = mixing.rhat();
            note = Stream.of(ess < LOW_ESS ? "low ESS" : "", rhat > HIGH_RHAT ? "high R-hat" : "")
                    .filter(flag -> !flag.isEmpty())
                    .collect(Collectors.joining(", "));
        }
        return new TraceSummary(
                name,
                sample.mean(),
                sample.sd(),
                sample.quantile(0.5),
                sample.hpd().min(),
                sample.hpd().max(),
                ess,
                rhat,
                note);
    }

    private static boolean isConstant(double[] all, Sample sample) {
        double scale = Arrays.stream(all).anyMatch(draw -> draw == 0) ? 1 : Math.abs(all[0]);
        return sample.quantile(1) - sample.quantile(0) <= ROUNDING * scale;
    }
}
