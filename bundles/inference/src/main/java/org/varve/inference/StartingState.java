package org.varve.inference;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.varve.api.model.DatingModel;
import org.varve.inference.likelihood.Expansion;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.ParameterSpace;
import org.varve.inference.state.StartingAges;
import org.varve.phylo.UnrootedEdges;

/** Builds a state that the prior allows, with random ages and, where there are data, lengths that fit them. */
final class StartingState {
    private StartingState() {}

    static ChainState draw(
            DatingModel model, ParameterSpace space, List<Expansion> expansions, RandomGenerator random) {
        double[] ages = StartingAges.draw(model.chronology(), random);
        double[][] logLengths = new double[model.clockCount()][ages.length];
        ChainState state = new ChainState(model, space, ages, logLengths, space.typicalCoordinates());
        double[] fitted = state.coordinates.clone();
        for (Expansion expansion : expansions) {
            expansion.writeCentre(space, fitted);
            int[] meanRates = space.coordinatesOf(
                    space.indexOf(requireNonNull(model.clocks()).rate()));
            double length = Arrays.stream(expansion.lengths()).sum();
            if (meanRates.length > 0 && length > 0) {
                UnrootedEdges edges = expansion.axes().edges();
                fitted[meanRates[expansion.axes().clock()]] = Math.log(length
                        / IntStream.range(0, edges.count())
                                .mapToDouble(edge -> duration(state, edges, edge))
                                .sum());
            }
        }
        adoptWhereAllowed(state, fitted);
        for (int clock = 0; clock < logLengths.length; clock++) {
            double logMeanRate = state.logRate(clock, state.topology.root());
            for (int branch = 0; branch < state.topology.root(); branch++) {
                logLengths[clock][branch] = logMeanRate + state.logDurations[branch];
            }
        }
        for (Expansion expansion : state.isRelaxed() ? expansions : List.<Expansion>of()) {
            UnrootedEdges edges = expansion.axes().edges();
            for (int edge = 0; edge < edges.count(); edge++) {
                double logRate = Math.log(expansion.lengths()[edge] / duration(state, edges, edge));
                for (int branch : edges.branches(edge)) {
                    // A length of 0 starts at a low rate instead.
                    logLengths[expansion.axes().clock()][branch] = state.logDurations[branch]
                            + Math.max(logRate, state.logRate(expansion.axes().clock(), branch) - 5);
                }
            }
        }
        return state;
    }

    private static double duration(ChainState state, UnrootedEdges edges, int edge) {
        return Arrays.stream(edges.branches(edge)).mapToDouble(state::duration).sum();
    }

    private static void adoptWhereAllowed(ChainState state, double[] fitted) {
        double[] values = new double[state.values.length];
        for (int parameter = 0; parameter < state.space.count(); parameter++) {
            if (state.space.updateValues(parameter, fitted, values, state.journal)
                    && Double.isFinite(state.space.logPrior(parameter, values))) {
                Arrays.stream(state.space.coordinatesOf(parameter))
                        .forEach(coordinate -> state.coordinates[coordinate] = fitted[coordinate]);
            }
        }
        state.refresh();
    }
}
