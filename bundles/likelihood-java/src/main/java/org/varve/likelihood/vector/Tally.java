package org.varve.likelihood.vector;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.varve.api.likelihood.SubstitutionCounts;

/** One thread's part of a history: its random stream, and its counts by path. A last entry takes what lies on no path. */
final class Tally {
    final SplittableRandom random;
    final int[] counts;
    final double[] hazards;

    Tally(SitePaths paths, SplittableRandom random) {
        this.random = random;
        counts = new int[paths.count() + 1];
        hazards = new double[counts.length];
    }

    static List<SplittableRandom> streams(SplittableRandom random, int count) {
        return Stream.generate(random::split).limit(count).toList();
    }

    static SubstitutionCounts sum(int[][] paths, List<Tally> parts, double logLikelihood) {
        int[] counts = new int[paths.length];
        double[] hazards = new double[paths.length];
        for (Tally part : parts) {
            for (int path = 0; path < paths.length; path++) {
                counts[path] += part.counts[path];
                hazards[path] += part.hazards[path];
            }
        }
        return new SubstitutionCounts(paths, counts, hazards, logLikelihood);
    }
}
