package org.varve.fossilized;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.Location;
import org.varve.api.density.Range;
import org.varve.api.model.AgeDensity;
import org.varve.api.model.Tip;
import org.varve.api.model.Tips;
import org.varve.api.model.TreePrior;
import org.varve.phylo.Topology;
import org.varve.testkit.AllTrees;

/** The closed forms against the process's differential equations, integrated by Runge and Kutta's rule. */
class FossilizedTest {
    private static final int[] NONE = {};

    /** The rates λ, μ and ψ. */
    private static double[] rates(double diversification, double turnover, double proportion) {
        double speciation = diversification / (1 - turnover);
        return new double[] {speciation, speciation * turnover, speciation * turnover * proportion / (1 - proportion)};
    }

    /** From p₀ and ln q at one age to those at another: p₀′ = μ - (λ + μ + ψ)p₀ + λp₀², and (ln q)′ = 2λp₀ - λ - μ - ψ. */
    private static double[] integrate(double[] start, double span, double[] rates) {
        double total = rates[0] + rates[1] + rates[2];
        DoubleUnaryOperator slope = p -> rates[1] - total * p + rates[0] * p * p;
        double p = start[0];
        double logQ = start[1];
        double h = span / 4000;
        for (int step = 0; step < 4000; step++) {
            double second = p + h / 2 * slope.applyAsDouble(p);
            double third = p + h / 2 * slope.applyAsDouble(second);
            double fourth = p + h * slope.applyAsDouble(third);
            logQ += h * (rates[0] * (p + 2 * second + 2 * third + fourth) / 3 - total);
            p += h
                    / 6
                    * (slope.applyAsDouble(p)
                            + 2 * slope.applyAsDouble(second)
                            + 2 * slope.applyAsDouble(third)
                            + slope.applyAsDouble(fourth));
        }
        return new double[] {p, logQ};
    }

    private static AgeDensity density(
            List<Double> shifts, int living, boolean origin, TreePrior.Sampling sampling, double... values) {
        return new FossilizedProcess(shifts, living, origin, false, Optional.of(sampling))
                .density(values, 0, NONE, NONE);
    }

    @Test
    void thePublishedExampleHolds() {
        Interval process = new Interval(0.3, 0.2, 0.1, 0.8);
        assertThat(process.lost(5)).isCloseTo(0.3886537, within(1e-7));
        assertThat(Math.exp(process.logQ(5))).isCloseTo(0.1317750, within(1e-7));
    }

    @ParameterizedTest
    @CsvSource({
        "0.1, 0.6, 0.3, 0.8",
        "0.02, 0.99, 0.001, 0.0001",
        "0.5, 1e-9, 0.5, 1",
        "0.05, 0.5, 0.95, 0",
        "1e-7, 0.9999999, 0.2, 1"
    })
    void everyTermFollowsTheEquationsThroughEpochs(
            double diversification, double turnover, double proportion, double fraction) {
        double[] young = rates(diversification, turnover, proportion);
        double[] old = rates(0.3, 0.2, 0.7);
        double[] early = integrate(new double[] {1 - fraction, 0}, 2, young);
        double[] shift = integrate(early, 1, young);
        double[] late = integrate(shift, 2, old);
        double[] origin = integrate(late, 3, old);
        int living = fraction > 0 ? 4 : 0;
        double logLiving = living == 0 ? 0 : living * Math.log(fraction);
        AgeDensity rooted = density(
                List.of(3.0),
                living,
                false,
                TreePrior.Sampling.RANDOM,
                diversification,
                turnover,
                proportion,
                0.3,
                0.2,
                0.7,
                fraction);
        assertThat(rooted.nodeTerm(2)).isCloseTo(Math.log(2 * young[0]) + early[1], within(1e-7));
        assertThat(rooted.nodeTerm(5)).isCloseTo(Math.log(2 * old[0]) + late[1], within(1e-7));
        assertThat(rooted.tipTerm(2)).isCloseTo(Math.log(young[2] * early[0]) - early[1], within(1e-7));
        assertThat(rooted.tipTerm(5)).isCloseTo(Math.log(old[2] * late[0]) - late[1], within(1e-7));
        assertThat(rooted.ancestorTerm(5)).isCloseTo(Math.log(old[2]), within(1e-12));
        assertThat(rooted.rootTerm(5)).isCloseTo(logLiving + 2 * (late[1] - Math.log(1 - late[0])), within(1e-7));
        assertThat(rooted.ancestralRootTerm(5)).isEqualTo(Double.NEGATIVE_INFINITY);

        AgeDensity begun = density(
                List.of(3.0),
                living,
                true,
                TreePrior.Sampling.RANDOM,
                diversification,
                turnover,
                proportion,
                0.3,
                0.2,
                0.7,
                8,
                fraction);
        double logBegun = logLiving + origin[1] - Math.log(1 - origin[0]);
        assertThat(begun.rootTerm(5)).isCloseTo(logBegun + rooted.nodeTerm(5), within(1e-7));
        assertThat(begun.ancestralRootTerm(5)).isCloseTo(logBegun + Math.log(old[2]), within(1e-7));
        assertThat(begun.rootTerm(8.1)).isEqualTo(Double.NEGATIVE_INFINITY);
    }

    /** Kendall: a lineage has k ≥ 1 living descendants with the probability q F^(k - 1), so F = 1 - q/(1 - p₀). */
    @Test
    void aDiversifiedSampleIsACompleteOneWithoutItsYoungestSplits() {
        double[] rates = rates(0.2, 0.5, 0.4);
        double[] cut = integrate(new double[2], 1.9, new double[] {rates[0], rates[1], 0});
        double[] root = integrate(cut, 4.1, rates);
        double further = 1 - Math.exp(cut[1]) / (1 - cut[0]);
        AgeDensity density = density(List.of(), 3, false, TreePrior.Sampling.DIVERSIFIED, 0.2, 0.5, 0.4, 0.3)
                .givenYoungest(2);
        // Three lineages have ten descendants in C(9, 2) = 36 ways.
        assertThat(density.rootTerm(6))
                .isCloseTo(Math.log(36 * Math.pow(further, 7)) + 2 * (root[1] - Math.log(1 - root[0])), within(1e-8));
        assertThat(density.tipTerm(6)).isCloseTo(Math.log(rates[2] * root[0]) - root[1], within(1e-8));
    }

    @Test
    void theSerialKernelIsADensityAboveTheFlankingTips() {
        Topology tree = new Topology(AllTrees.taxa(3), new int[] {0, 3}, new int[] {1, 2});
        Tip dated =
                new Tip(1, new Range(0.3, 0.3), Optional.empty(), "0.3", "", Optional.empty(), new Location("t", 1));
        AgeDensity kernel = new SerialPrior()
                .through(new TreePrior.Design(
                        tree, true, new Tips(List.of(dated), new BitSet(), true), List.of(), false, false))
                .orElseThrow()
                .density(new double[] {2, 1, 0, 1.8}, 4, NONE, new int[] {3});
        double mass = IntStream.range(0, 2000)
                .mapToDouble(i -> Math.exp(kernel.nodeTerm(0.3 + (i + 0.5) / 2000) + kernel.rootTerm(1.3)) / 2000)
                .sum();
        assertThat(mass).isCloseTo(1, within(1e-6));
    }
}
