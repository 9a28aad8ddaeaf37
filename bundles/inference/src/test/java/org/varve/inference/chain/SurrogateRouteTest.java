package org.varve.inference.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Route;
import org.varve.api.sampling.Sampler;
import org.varve.api.sampling.Target;
import org.varve.inference.PosteriorSampler;
import org.varve.likelihood.vector.VectorBackend;
import org.varve.statistics.MonteCarlo;

class SurrogateRouteTest {
    private static double[] draws(Route.Leg leg, double power) {
        try (Chain chain = leg.chains().open(power, 1, null)) {
            chain.advance(100, true);
            return DoubleStream.generate(() -> {
                        chain.advance(1, false);
                        Draw draw = chain.draw();
                        return draw.logLikelihood() - draw.logReference();
                    })
                    .limit(2000)
                    .toArray();
        }
    }

    /** The log ratio of two powers' integrals, by the bridge with c = 0, and its standard error. */
    private static double[] bridge(double[] lower, double[] upper, double step) {
        MonteCarlo up = MonteCarlo.of(
                Arrays.stream(lower).map(u -> 1 / (1 + Math.exp(-step * u))).toArray());
        MonteCarlo down = MonteCarlo.of(
                Arrays.stream(upper).map(u -> 1 / (1 + Math.exp(step * u))).toArray());
        return new double[] {
            Math.log(up.mean() / down.mean()),
            Math.hypot(up.standardError() / up.mean(), down.standardError() / down.mean())
        };
    }

    /** Three different samplers serve the last leg. Only if each has its own power's density do their ratios add up. */
    @Test
    void aStoneOnKeptPartialsLiesBetweenTheSurrogateAndThePosterior(@TempDir Path folder) {
        KnownPrior prior = new KnownPrior("lognormal", false, "yule", folder);
        Sampler.Chains chains = new PosteriorSampler()
                .prepare(prior.simulate(prior.draw(), 20, 1), new VectorBackend(), 1, progress -> {});
        List<Route.Leg> legs;
        try (Chain chain = chains.open(Target.posterior(0), 0, null)) {
            chain.advance(100, true);
            legs = chains.route(chain.snapshot(), List.of(), () -> {})
                    .orElseThrow()
                    .legs();
        }
        Route.Leg last = legs.get(legs.size() - 1);
        double[][] stones = {draws(last, 0), draws(last, 0.5), draws(last, 1)};
        double[] whole = bridge(stones[0], stones[2], 1);
        double[] first = bridge(stones[0], stones[1], 0.5);
        double[] second = bridge(stones[1], stones[2], 0.5);
        assertThat(first[0] + second[0]).isCloseTo(whole[0], within(4 * Math.hypot(whole[1], first[1] + second[1])));
        // The mean of U rises with the power, by its variance. So the middle stone is neither end.
        List<MonteCarlo> means = Arrays.stream(stones).map(MonteCarlo::of).toList();
        for (int k = 0; k < 2; k++) {
            assertThat(means.get(k + 1).mean() - means.get(k).mean())
                    .isGreaterThan(2
                            * Math.hypot(
                                    means.get(k).standardError(),
                                    means.get(k + 1).standardError()));
        }
    }
}
