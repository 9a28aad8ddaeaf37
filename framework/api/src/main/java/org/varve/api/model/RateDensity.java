package org.varve.api.model;

/** The density of the log rates on the two branches below a node, given the branch above it. */
public interface RateDensity {
    /** The three branches at a node. Above the root, the rate is the clock's mean and the duration is 0. */
    final class Fork {
        public double logRateAbove;
        public double durationAbove;
        public double leftDuration;
        public double rightDuration;

        /** The left log rate, or its standard normal score. */
        public double left;

        /** The right log rate, or its standard normal score. */
        public double right;
    }

    double logDensity(Fork fork);

    /**
     * The density of the left rate alone, as below a sampled ancestor. It overwrites the fork. By default the right rate is put
     * at the score 0 and its density there is divided out, which needs the left score to depend on the left rate alone.
     */
    default double logDensityOfLeft(Fork fork) {
        double step = 1e-4;
        standardise(fork);
        double score = fork.left;
        fork.right = step;
        realise(fork);
        double above = fork.right;
        fork.left = score;
        fork.right = 0;
        realise(fork);
        return logDensity(fork) + Math.log(Math.sqrt(2 * Math.PI) * (above - fork.right) / step);
    }

    /** If not, the branch above a fork is neither read nor filled in, which saves time. */
    default boolean dependsOnBranchAbove() {
        return true;
    }

    /** Replaces the two log rates by scores that are independent standard normals under this density. */
    void standardise(Fork fork);

    /** The inverse of {@link #standardise}. */
    void realise(Fork fork);
}
