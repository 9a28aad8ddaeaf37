package org.varve.dating.summary;

import java.util.Arrays;
import org.varve.api.density.Range;
import org.varve.statistics.Mixing;
import org.varve.statistics.Sample;

/** The posterior of one quantity. */
public record Estimate(double mean, double sd, double median, Range hpd, Mixing mixing) {
    /** Its columns in a table. */
    public record Figures(
            double mean, double sd, double median, double hpdLow, double hpdHigh, double ess, double rhat) {}

    public static Estimate of(Draws draws, int column) {
        return of(draws.pooled(column), draws.mixing(column));
    }

    /** From the draws of each chain. */
    public static Estimate of(double[][] chains) {
        double[] all = Arrays.stream(chains).flatMapToDouble(Arrays::stream).toArray();
        return of(all, Mixing.of(chains, Mixing.normalScores(all.length)));
    }

    private static Estimate of(double[] all, Mixing mixing) {
        Sample sample = new Sample(all);
        return new Estimate(sample.mean(), sample.sd(), sample.quantile(0.5), sample.hpd(), mixing);
    }

    public Figures figures() {
        return new Figures(mean, sd, median, hpd.min(), hpd.max(), mixing.ess(), mixing.rhat());
    }
}
