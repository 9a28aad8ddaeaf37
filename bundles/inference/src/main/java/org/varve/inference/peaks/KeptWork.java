package org.varve.inference.peaks;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.varve.api.sampling.Snapshot;

/** The results of costly steps that are the same each time. Work that was stopped resumes by running again, and reading these. */
public final class KeptWork {
    private final Map<String, double[]> arrays;
    private final Consumer<Snapshot> keep;

    /** {@code keep} is given all the results whenever there is a new one. */
    public KeptWork(@Nullable Snapshot earlier, Consumer<Snapshot> keep) {
        arrays = new LinkedHashMap<>(earlier == null ? Map.of() : earlier.arrays());
        this.keep = keep;
    }

    /** A step's result, which is computed unless it is known. Steps may run side by side. */
    public Snapshot once(String name, Supplier<Snapshot> step) {
        String prefix = name + ": ";
        Map<String, double[]> known = find(prefix);
        if (!known.isEmpty()) {
            return new Snapshot(known);
        }
        Snapshot result = step.get();
        add(prefix, result);
        return result;
    }

    /** Drops the steps whose names start so. */
    public synchronized void forget(String start) {
        arrays.keySet().removeIf(name -> name.startsWith(start));
    }

    private synchronized Map<String, double[]> find(String prefix) {
        return new Snapshot(arrays).part(prefix).arrays();
    }

    private synchronized void add(String prefix, Snapshot result) {
        result.arrays().forEach((name, values) -> arrays.put(prefix + name, values));
        keep.accept(new Snapshot(new LinkedHashMap<>(arrays)));
    }
}
