package org.varve.inference.moves;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.varve.api.model.Clocks;
import org.varve.inference.state.ChainState;

/** Running means of a chain with fixed nodes. */
public final class Means {
    private final ChainState state;
    private final int[] clockValues;
    private final double[] ages;
    private final double[] squares;
    private final double[] clocks;
    private final double[] lengths;
    private final double[] coordinates;
    private int count;

    public Means(ChainState state) {
        this.state = state;
        Clocks own = state.model.clocks();
        clockValues = own == null
                ? new int[0]
                : IntStream.range(0, own.count())
                        .flatMap(clock -> Arrays.stream(state.space.valuesOf(own.allParameters(), clock)))
                        .toArray();
        ages = new double[state.ages.length];
        squares = new double[ages.length];
        clocks = new double[clockValues.length];
        lengths = new double[state.logLengths.length * ages.length];
        coordinates = new double[state.coordinates.length];
    }

    /** Counts the state as it is now. */
    public void add() {
        count++;
        add(ages, node -> state.ages[node]);
        add(squares, node -> state.ages[node] * state.ages[node]);
        add(clocks, k -> state.values[clockValues[k]]);
        add(lengths, k -> state.length(k / ages.length, k % ages.length));
        add(coordinates, k -> state.coordinates[k]);
    }

    private void add(double[] means, IntToDoubleFunction present) {
        Arrays.setAll(means, k -> means[k] + (present.applyAsDouble(k) - means[k]) / count);
    }

    public Typical typical() {
        double[] spreads = new double[ages.length];
        Arrays.setAll(spreads, node -> Math.sqrt(Math.max(0, squares[node] - ages[node] * ages[node])));
        return new Typical(ages.clone(), spreads, clocks.clone(), lengths.clone(), coordinates.clone());
    }
}
