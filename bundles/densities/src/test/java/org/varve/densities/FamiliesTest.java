package org.varve.densities;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.Range;
import org.varve.testkit.DensityContract;

class FamiliesTest extends DensityContract {
    private static final double NONE = Double.NaN;

    @Override
    protected List<Density> examples() {
        return List.of(
                make(new UniformFamily(), 10, 20),
                make(new NormalFamily(), 300, 0.01),
                make(new LognormalFamily(), 2, 0.5, 60),
                make(new LognormalFamily(), -7, 2),
                make(new ExponentialFamily(), 5, 100),
                make(new GammaFamily(), 0.5, 2000),
                make(new GammaFamily(), 400, NONE, 3, 0.1),
                make(new BetaFamily(), 2, 5),
                make(new McmcTreeGammaFamily(), 188, 2690),
                make(new BoundsFamily(), 1, 2),
                make(new BoundsFamily(), 0.06, 0.08, 1e-300, 0.1),
                make(new BoundsFamily(), 0, 2),
                make(new BoundsFamily(), 1, 30),
                make(new UpperBoundFamily(), 1),
                make(new UpperBoundFamily(), 1, 0),
                make(new LowerBoundFamily(), 1),
                make(new LowerBoundFamily(), 150, 0.5, 0.2, 0),
                make(new SkewNormalFamily(), 1, 0.5, 50),
                make(new SkewTFamily(), 1, 0.5, -2, 4),
                make(new SkewTFamily(), 1, 0.1, 10, 1),
                make(new TwoSkewNormalsFamily(), 0.3, 1, 0.5, 3, 2, 1, -1),
                new ReweightedFamily()
                        .create(new DensityArguments(
                                Map.of(),
                                List.of(new Density.Part(1, make(new BoundsFamily(), 1, 2))),
                                List.of(1.1, 0.0, 1.5, 3.0, 1.9, -1.0))),
                new Mixture(List.of(
                        new Density.Part(2, make(new UniformFamily(), 1, 2)),
                        new Density.Part(1, make(new LognormalFamily(), 0, 1, 5)))));
    }

    /** The formulas of MCMCTree's manual, evaluated by hand. */
    @ParameterizedTest
    @CsvSource({
        "0.9, -2.878485, -0.025318, -3.949632",
        "1.5, -0.686840, -19.525318, -0.051293",
        "2.1, -1.231567, -42.925318, -3.851293"
    })
    void softBoundsHaveTheirPublishedForm(double age, double lower, double upper, double both) {
        assertThat(make(new LowerBoundFamily(), 1).logDensity(age)).isCloseTo(lower, within(1e-6));
        assertThat(make(new UpperBoundFamily(), 1).logDensity(age)).isCloseTo(upper, within(1e-6));
        assertThat(make(new BoundsFamily(), 1, 2).logDensity(age)).isCloseTo(both, within(1e-6));
    }

    /** Expected values from R's dlnorm, dgamma, dnorm, dbeta and dexp, and for the skew families its pnorm, dt and pt. */
    @Test
    void agreesWithR() {
        assertThat(make(new LognormalFamily(), 2, 0.5, 60).logDensity(67)).isCloseTo(-2.17755292565, within(1e-9));
        assertThat(make(new GammaFamily(), 2.5, 1.5, 1).logDensity(4)).isCloseTo(-2.1231016672, within(1e-9));
        assertThat(make(new NormalFamily(), 3, 2).logDensity(1)).isCloseTo(-2.11208571376, within(1e-9));
        assertThat(make(new BetaFamily(), 2, 5).logDensity(0.3)).isCloseTo(0.770524801581, within(1e-9));
        assertThat(make(new ExponentialFamily(), 4).logDensity(2)).isCloseTo(-1.88629436112, within(1e-9));
        assertThat(make(new SkewNormalFamily(), 1, 0.5, 3).logDensity(1.3)).isCloseTo(0.250764124009, within(1e-9));
        assertThat(make(new SkewTFamily(), 1, 0.5, -2, 4).logDensity(1.3)).isCloseTo(-1.86931336768, within(1e-9));
        assertThat(make(new SkewNormalFamily(), 1, 0.5, 50).logDensity(-1)).isCloseTo(-20013.7499251, within(1e-6));
        assertThat(make(new TwoSkewNormalsFamily(), 0.3, 1, 0.5, 3, 2, 1, -1).logDensity(1.3))
                .isCloseTo(-0.332844239119, within(1e-9));
    }

    @Test
    void aLognormalMayBeGivenByItsCentralRange() {
        Density density = make(new LognormalFamily(), NONE, NONE, 60, 61, 160);
        assertThat(density.cdf(61)).isCloseTo(0.025, within(1e-12));
        assertThat(density.cdf(160)).isCloseTo(0.975, within(1e-12));
        // The median is the geometric mean of the ends, above the offset.
        assertThat(density.quantile(0.5)).isCloseTo(70, within(1e-9));
        assertThatThrownBy(() -> make(new LognormalFamily(), NONE, NONE, 60, 60, 160))
                .hasMessageContaining("offset < low");
        assertThatThrownBy(() -> make(new LognormalFamily(), 1, 1, 0, 2, 3))
                .hasMessageContaining("or else low and high");
    }

    @Test
    void aTailOf1e300IsAHardBoundAndTheCauchyHasNoMean() {
        assertThat(make(new BoundsFamily(), 1, 2, 1e-300, 1e-300).support()).isEqualTo(new Range(1, 2));
        assertThat(make(new LowerBoundFamily(), 1).mean()).isNaN();
    }

    @Test
    void refusesValuesThatMakeNoDensity() {
        assertThatThrownBy(() -> make(new BoundsFamily(), 2, 1))
                .hasMessageContaining("minimum 2 exceeds the maximum 1");
        assertThatThrownBy(() -> make(new BoundsFamily(), 1, 2, 0.6, 0.5)).hasMessageContaining("no probability");
        assertThatThrownBy(() -> make(new NormalFamily(), 1, 0)).hasMessageContaining("sd");
        assertThatThrownBy(() -> make(new GammaFamily(), 2, 1, 0, 1)).hasMessageContaining("Exactly one");
    }
}
