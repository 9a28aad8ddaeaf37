package org.varve.inference.chain;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Snapshot;
import org.varve.inference.moves.Efforts;
import org.varve.inference.moves.SlowClades;
import org.varve.inference.state.ChainState;
import org.varve.phylo.CladeKeys;

/** The efforts of one chain's tour, which follow what the run's draws have shown. See "Efforts" in docs/methods.md. */
final class Attention {
    /** Twice what scouts may ask for, whose few passes often mislead. */
    private static final double MOST_EFFORT = 10;

    /** A clade's time is more often found too short than too long, and that costs more. So the aim is this share of the slowest other time. */
    private static final double AIM = 0.4;

    private static final double LEAST_AIM = 2.5;

    private static final String PRESENT = "present efforts";
    private static final String EXTRA = "extra efforts";
    private static final String ITERATIONS = "iterations of efforts";

    private Efforts efforts;

    /** Each clade's effort beyond 1, summed over the iterations that are booked. */
    private Map<Long, Double> extra = new LinkedHashMap<>();

    private double booked;
    private double pending;

    Attention(Efforts first) {
        efforts = first;
    }

    Efforts efforts() {
        return efforts;
    }

    void countIteration() {
        pending++;
    }

    /** The share of the iterations so far that had the present efforts. */
    double latest() {
        return booked > 0 ? pending / (booked + pending) : 1;
    }

    void attendTo(List<Chain.Pace> clades, double slowestOther, ChainState state) {
        efforts.ofClades().forEach((key, effort) -> extra.merge(key, (effort - 1) * pending, Double::sum));
        booked += pending;
        pending = 0;
        List<SlowClades.Clade> seen =
                clades.stream().map(clade -> withoutEfforts(clade, state)).toList();
        efforts = efforts.withClades(SlowClades.efforts(
                seen, Math.max(LEAST_AIM, AIM * slowestOther), MOST_EFFORT, tried -> tried.mean(state)));
    }

    private SlowClades.Clade withoutEfforts(Chain.Pace clade, ChainState state) {
        BitSet taxa = state.model.taxa().among(clade.taxa());
        BitSet others = (BitSet) taxa.clone();
        others.flip(0, state.tree.tips);
        boolean rooted = state.model.isDated();
        long key = rooted
                ? CladeKeys.of(taxa)
                : Efforts.ofSplit(CladeKeys.of(taxa), CladeKeys.of(taxa) + CladeKeys.of(others));
        return new SlowClades.Clade(
                key,
                rooted || !taxa.get(0) ? taxa : others,
                clade.time() * (1 + extra.getOrDefault(key, 0.0) / Math.max(1, booked)));
    }

    void save(Map<String, double[]> arrays) {
        arrays.put(PRESENT, Efforts.flat(efforts.ofClades()));
        arrays.put(EXTRA, Efforts.flat(extra));
        arrays.put(ITERATIONS, new double[] {booked, pending});
    }

    void load(Snapshot saved) {
        if (saved.arrays().containsKey(ITERATIONS)) {
            efforts = efforts.withClades(Efforts.byClade(saved.get(PRESENT)));
            extra = Efforts.byClade(saved.get(EXTRA));
            booked = saved.get(ITERATIONS)[0];
            pending = saved.get(ITERATIONS)[1];
        }
    }
}
