package org.varve.api.density;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.varve.api.InputException;

/** The values of a family's parameters, with defaults filled in. A number is a range of one point. */
public record DensityArguments(Map<String, Range> values, List<Density.Part> parts, List<Double> list) {
    public DensityArguments(Map<String, Range> values, List<Density.Part> parts) {
        this(values, parts, List.of());
    }

    public DensityArguments {
        values = Map.copyOf(values);
        parts = List.copyOf(parts);
        list = List.copyOf(list);
    }

    public boolean has(String name) {
        return values.containsKey(name);
    }

    public Range range(String name) {
        return requireNonNull(values.get(name), name);
    }

    public double number(String name) {
        return range(name).min();
    }

    /** A number that must be above zero. */
    public double positive(String name) {
        double value = number(name);
        if (value <= 0) {
            throw new InputException(name + " is " + value + ", but must be above 0.", "Give a positive " + name + ".");
        }
        return value;
    }
}
