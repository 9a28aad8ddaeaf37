package org.varve.inference.state;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;

/** A function's last value at each of several places. It is keyed by the argument, so it is never stale and needs no undo. */
public final class Memo {
    private final DoubleUnaryOperator function;
    private final double[] arguments;
    private final double[] results;

    public Memo(int places, DoubleUnaryOperator function) {
        this.function = function;
        arguments = new double[places];
        results = new double[places];
        Arrays.fill(arguments, Double.NaN);
    }

    public double of(int place, double argument) {
        if (arguments[place] != argument) {
            arguments[place] = argument;
            results[place] = function.applyAsDouble(argument);
        }
        return results[place];
    }
}
