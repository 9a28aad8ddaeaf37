package org.varve.models.clock;

import java.util.random.RandomGenerator;
import org.varve.api.model.GammaRates;
import org.varve.statistics.LogGamma;

/** Gamma rates with one mean, whose shape is {@code leastShape + shapePerTime × duration}. */
record GammaBranches(double logMean, double leastShape, double shapePerTime) implements GammaRates {
    @Override
    public double shape(double duration) {
        return leastShape + shapePerTime * duration;
    }

    @Override
    public double logDensity(double logRate, double duration) {
        return duration == 0 ? 0 : LogGamma.logDensity(shape(duration), logRate - logMean);
    }

    @Override
    public double draw(double duration, RandomGenerator random) {
        return logMean + LogGamma.draw(shape(duration), random);
    }

    @Override
    public void standardise(Fork fork) {
        fork.left = score(fork.left, fork.leftDuration);
        fork.right = score(fork.right, fork.rightDuration);
    }

    @Override
    public void realise(Fork fork) {
        fork.left = logRate(fork.left, fork.leftDuration);
        fork.right = logRate(fork.right, fork.rightDuration);
    }

    private double score(double logRate, double duration) {
        return duration == 0 ? 0 : LogGamma.score(shape(duration), logRate - logMean);
    }

    private double logRate(double score, double duration) {
        return logMean + (duration == 0 ? 0 : LogGamma.atScore(shape(duration), score));
    }
}
