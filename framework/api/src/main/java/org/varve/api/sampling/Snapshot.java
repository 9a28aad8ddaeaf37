package org.varve.api.sampling;

import static java.util.Objects.requireNonNull;

import java.util.Map;

/** Plain data from which work goes on exactly where it stopped. */
public record Snapshot(Map<String, double[]> arrays) {
    public double[] get(String name) {
        return requireNonNull(arrays.get(name), () -> "the snapshot has no " + name);
    }
}
