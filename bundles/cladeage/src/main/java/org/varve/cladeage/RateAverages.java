package org.varve.cladeage;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.varve.api.density.Range;

/**
 * Two functions of the time t from a clade's origin to its first fossil, averaged over the ranges of the net
 * diversification d, the turnover ε and the sampling rate ψ: ψ E[N e^(-ψS)], and the chance of surviving to t.
 */
final class RateAverages {
    /** Tables end where the slowest decay has come to e to the minus this. */
    private static final double DECAYS = 60;

    final List<Range> ranges;

    /** A time short enough that nothing changes much within it. */
    final double unit;

    /** A time beyond which the density is a negligible exponential tail. */
    final double horizon;

    final LogTable logFirstFossil;
    final LogTable logSurvival;

    /** One set of rates: c = √((d - ψ)² + 4λψ) and w = (ψ - d)/c, with λ = d/(1 - ε). */
    private record Rates(double d, double epsilon, double psi, double c, double w, double weight) {
        double firstFossil(double time) {
            double decay = Math.exp(-c * time);
            double divisor = (1 + w) + (1 - w) * decay;
            return psi * 4 * decay / (divisor * divisor);
        }

        double survival(double time) {
            return (1 - epsilon) / (1 - epsilon * Math.exp(-d * time));
        }
    }

    RateAverages(List<Range> ranges) {
        this.ranges = ranges;
        List<Rates> grid = new ArrayList<>();
        // The birth rate grows without bound as 1 - ε nears 0, so that is the variable to refine.
        List<GaussLegendre.Node> complements = GaussLegendre.average(
                new Range(1 - ranges.get(1).max(), 1 - ranges.get(1).min()));
        for (GaussLegendre.Node d : GaussLegendre.average(ranges.get(0))) {
            for (GaussLegendre.Node complement : complements) {
                for (GaussLegendre.Node psi : GaussLegendre.average(ranges.get(2))) {
                    double gap = psi.value() - d.value();
                    double c = Math.sqrt(gap * gap + 4 * d.value() / complement.value() * psi.value());
                    grid.add(new Rates(
                            d.value(),
                            1 - complement.value(),
                            psi.value(),
                            c,
                            gap / c,
                            d.weight() * complement.weight() * psi.weight()));
                }
            }
        }
        unit = 0.5
                / grid.stream()
                        .mapToDouble(rates -> Math.max(rates.c(), rates.d() / (1 - rates.epsilon())))
                        .max()
                        .orElseThrow();
        horizon = DECAYS / grid.stream().mapToDouble(Rates::c).min().orElseThrow();
        logFirstFossil = new LogTable(unit, horizon, time -> logAverage(grid, rates -> rates.firstFossil(time)));
        logSurvival = new LogTable(unit, horizon, time -> logAverage(grid, rates -> rates.survival(time)));
    }

    private static double logAverage(List<Rates> grid, ToDoubleFunction<Rates> function) {
        double sum = 0;
        for (Rates rates : grid) {
            sum += rates.weight() * function.applyAsDouble(rates);
        }
        return Math.log(sum);
    }

    /** The mean of a tabulated function's exponential over an interval of time, which may be one point. */
    double mean(LogTable table, double from, double width) {
        if (width < 1e-6 * unit) {
            return Math.exp(table.at(from + width / 2));
        }
        List<GaussLegendre.Node> nodes = new ArrayList<>();
        for (double start = 0; start < width; ) {
            double stop = Math.min(width, start + Math.max(unit, start));
            GaussLegendre.addPanel(start, stop, nodes);
            start = stop;
        }
        double sum = 0;
        for (GaussLegendre.Node node : nodes) {
            sum += node.weight() * Math.exp(table.at(from + node.value()));
        }
        return sum / width;
    }
}
