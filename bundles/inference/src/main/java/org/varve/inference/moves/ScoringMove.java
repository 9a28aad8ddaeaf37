package org.varve.inference.moves;

import java.util.Arrays;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.EigenDecomposition;
import org.apache.commons.math3.linear.RealMatrix;
import org.varve.inference.likelihood.Scores;
import org.varve.inference.state.ChainState;

/**
 * Moves many parameters at once, by the diffusion that would keep the posterior if it were the normal density of its local
 * shape (Ozaki 1992). The step's square is the time that it runs. See "Free rates" in docs/methods.md.
 *
 * @param rate raises the partitions' rate, if that is among the axes
 */
record ScoringMove(Scores scores, Optional<Move> rate) implements Move {
    /** The shape is only estimated, so no direction forgets more of its place than this. */
    private static final double LEAST_MEMORY = 0.5;

    /** A normal density of the shift, with independent parts along some directions. */
    private record Proposal(RealMatrix directions, double[] means, double[] sds) {
        static Optional<Proposal> of(Scores.Shape shape, double time) {
            if (!Double.isFinite(Arrays.stream(shape.information())
                    .flatMapToDouble(Arrays::stream)
                    .sum())) {
                return Optional.empty();
            }
            EigenDecomposition eigen = new EigenDecomposition(new Array2DRowRealMatrix(shape.information(), false));
            double[] means = eigen.getVT().operate(shape.slope());
            double[] sds = new double[means.length];
            for (int k = 0; k < means.length; k++) {
                double curvature = eigen.getRealEigenvalue(k);
                double forgotten = Math.min(1 - LEAST_MEMORY, -Math.expm1(-curvature * time / 2));
                means[k] *= forgotten / curvature;
                sds[k] = Math.sqrt(forgotten * (2 - forgotten) / curvature);
            }
            return Optional.of(new Proposal(eigen.getV(), means, sds));
        }

        double[] draw(RandomGenerator random) {
            return directions.operate(IntStream.range(0, means.length)
                    .mapToDouble(k -> means[k] + sds[k] * random.nextGaussian())
                    .toArray());
        }

        double logDensity(double[] shift) {
            double[] along = directions.preMultiply(shift);
            return IntStream.range(0, means.length)
                    .mapToDouble(k -> -Math.log(sds[k]) - Math.pow((along[k] - means[k]) / sds[k], 2) / 2)
                    .sum();
        }
    }

    @Override
    public double apply(ChainState state, double step, RandomGenerator random) {
        Optional<Proposal> forward = step == 0 ? Optional.empty() : Proposal.of(scores.at(state), step * step);
        if (forward.isEmpty()) {
            return SKIP;
        }
        double[] shift = forward.get().draw(random);
        int count = scores.coordinates().length;
        double logRatio = new Direction(scores.coordinates(), Arrays.copyOf(shift, count)).apply(state, 1, random);
        if (logRatio > REJECT && rate.isPresent()) {
            logRatio = rate.get().apply(state, shift[count], random);
        }
        return logRatio > REJECT
                ? logRatio
                        - forward.get().logDensity(shift)
                        + Proposal.of(scores.at(state), step * step)
                                .map(back -> back.logDensity(
                                        Arrays.stream(shift).map(part -> -part).toArray()))
                                .orElse(REJECT)
                : logRatio;
    }
}
