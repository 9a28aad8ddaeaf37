package org.varve.likelihood.vector;

import java.util.List;
import java.util.SplittableRandom;
import org.varve.api.likelihood.SiteProcess;

/** Some patterns on one topology, which go through the whole tree while they are in cache. */
interface Block {
    /** About the nanoseconds that {@link #prune} takes. */
    long work();

    /** Writes the terms of every component. */
    void prune(double[] lengths, SiteProcess process, SiteSums.Terms terms);

    /** The same, and returns their log likelihood. If that is finite, its derivatives are added to {@code gradient}. */
    double differentiate(double[] lengths, SiteProcess process, SiteSums.Terms terms, double[] gradient);

    /** Makes known the paths of its sites. */
    void trace(SitePaths paths);

    /** Prunes, and returns the log likelihood. If that is finite, adds one history of each site to {@code tallies}. */
    double draw(
            SitePaths paths,
            double[] lengths,
            SiteProcess process,
            SiteSums.Terms terms,
            SplittableRandom random,
            List<Tally> tallies);

    /** The parts of a result are added in their order, whichever threads made them. */
    static double sum(double[] parts) {
        double sum = 0;
        for (double part : parts) {
            sum += part;
        }
        return sum;
    }

    static void addAll(double[][] parts, double[] gradient) {
        for (double[] part : parts) {
            for (int branch = 0; branch < part.length; branch++) {
                gradient[branch] += part[branch];
            }
        }
    }
}
