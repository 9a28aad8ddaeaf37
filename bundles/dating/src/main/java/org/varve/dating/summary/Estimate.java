package org.varve.dating.summary;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.varve.api.density.Range;
import org.varve.statistics.Mixing;
import org.varve.statistics.Sample;

/** The posterior of one quantity. */
public record Estimate(double mean, double sd, double median, Range hpd, Mixing mixing) {
    public static final List<String> COLUMNS = List.of("mean", "sd", "median", "hpd_low", "hpd_high", "ess", "rhat");

    public static Estimate of(Draws draws, int column) {
        Sample sample = new Sample(draws.pooled(column));
        return new Estimate(sample.mean(), sample.sd(), sample.quantile(0.5), sample.hpd(), draws.mixing(column));
    }

    /** From the draws of each chain. */
    public static Estimate of(double[][] chains) {
        double[] all = Arrays.stream(chains).flatMapToDouble(Arrays::stream).toArray();
        Sample sample = new Sample(all);
        return new Estimate(
                sample.mean(),
                sample.sd(),
                sample.quantile(0.5),
                sample.hpd(),
                Mixing.of(chains, Mixing.normalScores(all.length)));
    }

    /** The figures under {@link #COLUMNS}. */
    public Map<String, Object> figures() {
        double[] values = {mean, sd, median, hpd.min(), hpd.max(), mixing.ess(), mixing.rhat()};
        Map<String, Object> figures = new LinkedHashMap<>();
        for (int i = 0; i < values.length; i++) {
            figures.put(COLUMNS.get(i), values[i]);
        }
        return figures;
    }
}
