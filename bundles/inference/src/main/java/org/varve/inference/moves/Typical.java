package org.varve.inference.moves;

import java.util.Map;
import java.util.function.Function;
import org.varve.api.sampling.Snapshot;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Position;

/**
 * Roughly where the posterior lies, as a pilot chain found it.
 *
 * @param ages the mean age of each node
 * @param spreads their standard deviations; none if only the ages are known
 * @param clocks the means of each clock's rate and other parameters, one clock after another
 * @param lengths the mean length of each branch, one clock after another; none in a fit that was saved without them
 * @param coordinates the means of the parameters' coordinates, if there are lengths
 */
public record Typical(double[] ages, double[] spreads, double[] clocks, double[] lengths, double[] coordinates) {
    private static final double[] NONE = {};

    public static final Typical UNKNOWN = ofAges(NONE);

    public static Typical ofAges(double[] ages) {
        return new Typical(ages, NONE, NONE, NONE, NONE);
    }

    public Typical withSpreads(double[] others) {
        return new Typical(ages, others, clocks, lengths, coordinates);
    }

    /** Whether it has all the means of a state. */
    public boolean isWhole() {
        return lengths.length > 0;
    }

    /** The state at the means, on the tree of another. */
    public ChainState stateLike(ChainState other) {
        double[][] logLengths = new double[other.logLengths.length][ages.length];
        for (int k = 0; k < lengths.length; k++) {
            logLengths[k / ages.length][k % ages.length] = Math.log(lengths[k]);
        }
        Position tree = other.position();
        return new ChainState(
                other.model,
                other.space,
                new Position(tree.children(), tree.root(), ages, logLengths, coordinates, null));
    }

    public void save(Map<String, double[]> arrays) {
        arrays.put("typical ages", ages);
        arrays.put("typical spreads", spreads);
        arrays.put("typical clocks", clocks);
        arrays.put("typical lengths", lengths);
        arrays.put("typical coordinates", coordinates);
    }

    public static Typical load(Snapshot saved) {
        Function<String, double[]> part = name -> saved.arrays().getOrDefault("typical " + name, NONE);
        return new Typical(
                saved.get("typical ages"),
                part.apply("spreads"),
                part.apply("clocks"),
                part.apply("lengths"),
                part.apply("coordinates"));
    }
}
