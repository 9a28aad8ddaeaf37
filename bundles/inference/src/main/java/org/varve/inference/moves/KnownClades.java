package org.varve.inference.moves;

import com.carrotsearch.hppc.LongDoubleHashMap;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.varve.api.sampling.Snapshot;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Position;

/**
 * The clades, or splits, that a chain and its scouts have had. New ones are learnt at ever longer intervals, so the moves that
 * they guide change ever more rarely. See "Choosing a regraft" in docs/methods.md.
 */
public final class KnownClades {
    private static final int MOST_PER_NODE = 40;
    private static final double GROWTH = 1.25;

    /** A clade with a lower frequency is seldom worth a try. */
    private static final double RARE = 0.002;

    private static final String KNOWN = "weights of known clades";
    private static final String SEEN = "counts of clades";

    /** By clade, the log of its frequency over that of a rare one. */
    private LongDoubleHashMap known = new LongDoubleHashMap();

    private int version;
    private final Map<Long, Double> counts = new LinkedHashMap<>();

    /** Those of some positions. The state is any of the model's, and is used up. */
    public static KnownClades of(ChainState state, List<Position> positions) {
        KnownClades clades = new KnownClades();
        for (Position position : positions) {
            state.moveTo(position);
            clades.count(state);
        }
        clades.learn();
        return clades;
    }

    /** One that goes on to learn by itself. */
    public KnownClades copy() {
        KnownClades copy = new KnownClades();
        copy.known = known;
        copy.counts.putAll(counts);
        return copy;
    }

    /** Takes note of a chain's state after so many iterations. */
    public void see(ChainState state, long iterations) {
        if (interval(iterations + 1) > interval(iterations)) {
            learn();
        }
        count(state);
    }

    private static int interval(long iterations) {
        return (int) (Math.log1p((double) iterations) / Math.log(GROWTH));
    }

    /** Where sequences are alike there is no end to the clades, so the rarest make room (Misra and Gries 1982). */
    private void count(ChainState state) {
        long[] keys = state.tree.cladeKeys();
        for (long key : keys) {
            counts.merge(Efforts.keyOf(key, keys[state.tree.root()], state), 1.0, Double::sum);
        }
        if (counts.size() > MOST_PER_NODE * keys.length) {
            counts.replaceAll((key, count) -> count - 1);
            counts.values().removeIf(count -> count == 0);
        }
    }

    private void learn() {
        // Every tree has the clade of all taxa.
        double least = RARE * counts.values().stream().max(Double::compare).orElse(0.0);
        known = new LongDoubleHashMap();
        counts.entrySet().stream()
                .filter(entry -> entry.getValue() > least)
                .forEach(entry -> known.put(entry.getKey(), Math.log(entry.getValue() / least)));
        version++;
    }

    /** It changes whenever the known clades may have. */
    int version() {
        return version;
    }

    /** Whether it knows the taxa with this key, among those with the key {@code all}. */
    boolean has(long clade, long all, ChainState state) {
        return known.containsKey(Efforts.keyOf(clade, all, state));
    }

    /** The log of the product of a tree's clades' frequencies, but for a constant. An unknown clade counts as a rare one. */
    public double logFrequency(ChainState state) {
        long[] keys = state.tree.cladeKeys();
        double sum = 0;
        for (int node = state.tree.tips; node < keys.length; node++) {
            sum += known.get(Efforts.keyOf(keys[node], keys[state.tree.root()], state));
        }
        return sum;
    }

    public void save(Map<String, double[]> arrays) {
        Map<Long, Double> sorted = new TreeMap<>();
        Arrays.stream(known.keys().toArray()).forEach(key -> sorted.put(key, known.get(key)));
        arrays.put(KNOWN, Efforts.flat(sorted));
        arrays.put(SEEN, Efforts.flat(counts));
    }

    public static Optional<KnownClades> load(Snapshot saved) {
        return Optional.ofNullable(saved.arrays().get(KNOWN)).map(flat -> {
            KnownClades loaded = new KnownClades();
            Efforts.byClade(flat).forEach(loaded.known::put);
            loaded.counts.putAll(Efforts.byClade(saved.get(SEEN)));
            return loaded;
        });
    }
}
