package org.varve.statistics;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.special.Erf;
import org.apache.commons.math3.transform.DftNormalization;
import org.apache.commons.math3.transform.FastFourierTransformer;
import org.apache.commons.math3.transform.TransformType;

/** The effective sample size and the split R-hat of one quantity over all chains (Vehtari et al. 2021). */
public record Mixing(double ess, double rhat) {
    /** Beyond this lag, it is quicker to have all autocovariances from one Fourier transform. */
    private static final int DIRECT_LAGS = 128;

    /** From the draws as they are. Each chain must have four or more, and all the same number. */
    public static Mixing ofValues(double[][] chains) {
        int length = chains[0].length / 2;
        double[][] halves = Arrays.stream(chains)
                .flatMap(chain -> Stream.of(
                        Arrays.copyOf(chain, length), Arrays.copyOfRange(chain, chain.length - length, chain.length)))
                .toArray(double[][]::new);
        double[] means = new double[halves.length];
        for (int h = 0; h < halves.length; h++) {
            for (double draw : halves[h]) {
                means[h] += draw / length;
            }
            for (int i = 0; i < length; i++) {
                halves[h][i] -= means[h];
            }
        }
        double within = autocovariance(halves, 0) * length / (length - 1);
        double betweenSd = new Sample(means).sd();
        double pooled = within * (length - 1) / length + betweenSd * betweenSd;
        if (!(Math.sqrt(within) > 1e-13 * Math.abs(means[0]))) {
            return new Mixing(0, Double.POSITIVE_INFINITY);
        }
        // Geyer's initial monotone sequence: pairs of autocorrelations, while they are positive and falling.
        double time = -1;
        double previous = 2;
        double[] all = {};
        for (int lag = 0; lag + 1 < length; lag += 2) {
            all = lag == DIRECT_LAGS ? autocovariances(halves) : all;
            double first = lag == 0 ? within : lag < DIRECT_LAGS ? autocovariance(halves, lag) : all[lag];
            double second = lag < DIRECT_LAGS ? autocovariance(halves, lag + 1) : all[lag + 1];
            previous = Math.min(previous, 2 - (2 * within - first - second) / pooled);
            if (previous <= 0) {
                break;
            }
            time += 2 * previous;
        }
        return new Mixing((double) halves.length * length / Math.max(1, time), Math.sqrt(pooled / within));
    }

    /** The worse of that and the same for the draws' normal scores, which a heavy tail cannot fool. */
    public static Mixing of(double[][] chains, double[] normalScores) {
        double[] sorted = new double[normalScores.length];
        for (int chain = 0; chain < chains.length; chain++) {
            System.arraycopy(chains[chain], 0, sorted, chain * chains[0].length, chains[0].length);
        }
        Arrays.sort(sorted);
        double[][] scores = new double[chains.length][chains[0].length];
        for (int chain = 0; chain < chains.length; chain++) {
            for (int i = 0; i < scores[chain].length; i++) {
                scores[chain][i] = normalScores[Arrays.binarySearch(sorted, chains[chain][i])];
            }
        }
        Mixing plain = ofValues(chains);
        Mixing ranked = ofValues(scores);
        return new Mixing(Math.min(plain.ess, ranked.ess), Math.max(plain.rhat, ranked.rhat));
    }

    /** Blom's normal score of each rank among so many draws. */
    public static double[] normalScores(int draws) {
        return IntStream.range(0, draws)
                .mapToDouble(rank -> Math.sqrt(2) * Erf.erfInv(2 * (rank + 0.625) / (draws + 0.25) - 1))
                .toArray();
    }

    private static double autocovariance(double[][] centred, int lag) {
        double sum = 0;
        for (double[] draws : centred) {
            for (int i = lag; i < draws.length; i++) {
                sum += draws[i] * draws[i - lag];
            }
        }
        return sum / ((double) centred.length * centred[0].length);
    }

    private static double[] autocovariances(double[][] centred) {
        int length = centred[0].length;
        double[][] power = new double[2][4 * Integer.highestOneBit(length)];
        for (double[] draws : centred) {
            double[][] spectrum = {Arrays.copyOf(draws, power[0].length), new double[power[0].length]};
            FastFourierTransformer.transformInPlace(spectrum, DftNormalization.STANDARD, TransformType.FORWARD);
            Arrays.setAll(
                    power[0],
                    k -> power[0][k]
                            + (spectrum[0][k] * spectrum[0][k] + spectrum[1][k] * spectrum[1][k])
                                    / centred.length
                                    / length);
        }
        FastFourierTransformer.transformInPlace(power, DftNormalization.STANDARD, TransformType.INVERSE);
        return power[0];
    }
}
