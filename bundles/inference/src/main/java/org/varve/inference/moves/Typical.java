package org.varve.inference.moves;

import java.util.Map;
import org.varve.api.sampling.Snapshot;

/**
 * Roughly where the posterior lies, as a pilot chain found it.
 *
 * @param ages the mean age of each node
 * @param spreads their standard deviations; none if only the ages are known
 * @param clocks the means of each clock's rate and other parameters, one clock after another
 */
public record Typical(double[] ages, double[] spreads, double[] clocks) {
    public static final Typical UNKNOWN = ofAges(new double[0]);

    public static Typical ofAges(double[] ages) {
        return new Typical(ages, new double[0], new double[0]);
    }

    public void save(Map<String, double[]> arrays) {
        arrays.putAll(Map.of("typical ages", ages, "typical spreads", spreads, "typical clocks", clocks));
    }

    public static Typical load(Snapshot saved) {
        return saved.arrays().containsKey("typical spreads")
                ? new Typical(saved.get("typical ages"), saved.get("typical spreads"), saved.get("typical clocks"))
                : ofAges(saved.get("typical ages"));
    }
}
