package org.varve.cladeage;

import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import org.varve.api.density.Range;

/** The independent check: CladeAge's equation 1, estimated by simulating births, deaths and fossils. */
final class FossilisedClades {
    private FossilisedClades() {}

    /**
     * Grows one clade for a time. Returns the density of its first fossil at that time, ψ N e^(-ψS), where N counts its
     * living species and S their summed durations, and whether it survived.
     */
    static double[] grow(
            double time, double diversification, double turnover, double sampling, RandomGenerator random) {
        double birth = diversification / (1 - turnover);
        double death = birth * turnover;
        int species = 1;
        double durations = 0;
        for (double left = time; species > 0; ) {
            double wait = -Math.log(random.nextDouble()) / (species * (birth + death));
            durations += species * Math.min(wait, left);
            left -= wait;
            if (left < 0) {
                break;
            }
            species += random.nextDouble() * (birth + death) < birth ? 1 : -1;
        }
        return new double[] {sampling * species * Math.exp(-sampling * durations), species > 0 ? 1 : 0};
    }

    /** The unnormalised density at an age, pooled over uniform ranges, and its standard error. */
    static double[] density(double age, List<Range> ranges, int clades, RandomGenerator random) {
        double[][] draws = new double[clades][];
        for (int i = 0; i < clades; i++) {
            double[] values = ranges.stream()
                    .mapToDouble(range -> range.min() + range.width() * random.nextDouble())
                    .toArray();
            draws[i] = values[0] > age
                    ? new double[] {0, 1}
                    : grow(age - values[0], values[1], values[2], values[3], random);
        }
        double survivors = Arrays.stream(draws).mapToDouble(draw -> draw[1]).sum();
        double ratio = Arrays.stream(draws).mapToDouble(draw -> draw[0]).sum() / survivors;
        return new double[] {
            ratio,
            Math.sqrt(Arrays.stream(draws)
                            .mapToDouble(draw -> Math.pow(draw[0] - ratio * draw[1], 2))
                            .sum())
                    / survivors
        };
    }
}
