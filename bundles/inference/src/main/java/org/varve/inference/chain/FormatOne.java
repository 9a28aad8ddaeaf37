package org.varve.inference.chain;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.varve.api.model.Model;
import org.varve.api.sampling.Snapshot;
import org.varve.inference.state.Position;

/** Reads a chain's snapshot of format 1. Its step sizes were kept by position, and are tuned again. */
final class FormatOne {
    private FormatOne() {}

    static Snapshot upgrade(Snapshot old, Model model) {
        if (!old.arrays().containsKey("tuning")) {
            return old;
        }
        Map<String, double[]> arrays = new HashMap<>(old.arrays());
        String cold = MarkovChain.prefix(0);
        if (old.arrays().containsKey("log prior")) {
            // From the sampler for one topology, which kept no tree, and no likelihood that was approximate.
            double[] exact = old.get("log likelihoods");
            Position.of(
                            model.topology(),
                            old.get("ages"),
                            new double[][] {old.get("log lengths")},
                            old.get("coordinates"))
                    .save(cold, arrays);
            arrays.put("terms", new double[] {
                old.get("log prior")[0],
                exact.length == 0 ? Double.NaN : Arrays.stream(exact).sum()
            });
            return new Snapshot(arrays);
        }
        arrays.put("terms", old.get(cold + "terms"));
        for (int level = 0; old.arrays().containsKey(MarkovChain.prefix(level) + "lengths"); level++) {
            String prefix = MarkovChain.prefix(level);
            double[] lengths = old.get(prefix + "lengths");
            int root = (int) old.get(prefix + "root")[0];
            arrays.put(
                    prefix + "log lengths",
                    IntStream.range(0, lengths.length)
                            .mapToDouble(i -> i % model.topology().nodes() == root ? 0 : Math.log(lengths[i]))
                            .toArray());
        }
        return new Snapshot(arrays);
    }
}
