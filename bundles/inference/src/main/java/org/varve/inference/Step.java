package org.varve.inference;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.varve.inference.likelihood.Surrogate;
import org.varve.inference.moves.Move;
import org.varve.inference.state.Footprint;

/**
 * A move in one chain, with its step size and the axes on which the likelihood can see it.
 *
 * @param touched for each of {@code surrogates}, the axes along which the move goes
 */
record Step(Move move, Tuner tuner, Surrogate[] surrogates, int[][] touched) {

    static Step of(Move move, List<Surrogate> all) {
        Footprint footprint = move.footprint();
        // A move without parameters can only touch its own clocks, which saves asking all of them.
        Stream<Surrogate> candidates = footprint.parameters().length > 0 || all.isEmpty()
                ? all.stream()
                : Arrays.stream(footprint.clocks()).mapToObj(all::get);
        Surrogate[] seeing = candidates
                .filter(surrogate -> surrogate.axes().touchedBy(footprint).length > 0)
                .toArray(Surrogate[]::new);
        return new Step(
                move,
                Tuner.ofStep(),
                seeing,
                Arrays.stream(seeing)
                        .map(surrogate -> surrogate.axes().touchedBy(footprint))
                        .toArray(int[][]::new));
    }

    boolean changesLikelihood() {
        return surrogates.length > 0;
    }

    /** Roughly the nanoseconds that one step takes. It is a fixed rule, so that a seed always gives the same chain. */
    double cost() {
        Footprint footprint = move.footprint();
        double cost = 40
                + 50.0 * footprint.owners().length
                + 100.0 * footprint.parameters().length
                + 12.0 * footprint.clocks().length * footprint.forks().length;
        for (int i = 0; i < surrogates.length; i++) {
            cost += 25 * touched[i].length
                    + surrogates[i].expansion().precision().cost(touched[i]);
        }
        return cost;
    }
}
