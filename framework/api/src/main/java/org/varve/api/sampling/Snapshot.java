package org.varve.api.sampling;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;

/** Plain data from which work goes on exactly where it stopped. */
public record Snapshot(Map<String, double[]> arrays) {
    public double[] get(String name) {
        return requireNonNull(arrays.get(name), () -> "the snapshot has no " + name);
    }

    /** The arrays whose names begin with a prefix, without it. */
    public Snapshot part(String prefix) {
        Map<String, double[]> own = new LinkedHashMap<>();
        arrays.forEach((name, values) -> {
            if (name.startsWith(prefix)) {
                own.put(name.substring(prefix.length()), values);
            }
        });
        return new Snapshot(own);
    }
}
