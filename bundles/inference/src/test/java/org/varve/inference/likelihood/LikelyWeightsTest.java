package org.varve.inference.likelihood;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.testkit.RandomProblems;

class LikelyWeightsTest {
    /** Where every site's profile is certain, the weights' posterior is Dirichlet, with the mean (n + a)/Σ(n + a). */
    @Test
    void certainProfilesGiveThePosteriorMean() {
        SitePatterns patterns = RandomProblems.patterns(Alphabet.DNA, 12, 30, new SplittableRandom(1));
        double[][] posteriors = IntStream.range(0, patterns.count())
                .mapToObj(pattern -> pattern == 0 ? new double[] {1, 0} : new double[] {0, 1})
                .toArray(double[][]::new);
        double first = (patterns.weight(0) + 2.0) / (patterns.sites() + 5.0);
        assertThat(LikelyWeights.gains(patterns, posteriors, new double[] {0.25, 0.75}, new double[] {2, 3}))
                .containsExactly(new double[] {first / 0.25, (1 - first) / 0.75}, within(1e-12));
    }
}
