package org.varve.simulation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;

/** Trees from the birth-death prior: the reconstructed process with n tips, as a point process (Gernhard 2008). */
final class BirthDeathTrees {
    /** A topology and its ages by node. */
    record TimeTree(Topology topology, double[] ages) {}

    private BirthDeathTrees() {}

    /**
     * Draws a tree.
     *
     * @param rootAge NaN to draw it too, under a flat prior on the time of origin
     */
    static TimeTree draw(int tips, double diversification, double turnover, double rootAge, RandomGenerator random) {
        // F(t) = (1 - e^(-dt))/(1 - ε e^(-dt)) makes the origin the largest of n uniforms, and the splits uniform below
        // it.
        double decay = Math.exp(-diversification * rootAge);
        double top = Double.isNaN(rootAge)
                ? Math.pow(random.nextDouble(), 1.0 / tips)
                : (1 - decay) / (1 - turnover * decay);
        double[] splits = random.doubles(tips - 1)
                .map(u -> top * u)
                .map(f -> -Math.log((1 - f) / (1 - turnover * f)) / diversification)
                .toArray();
        splits[0] = Double.isNaN(rootAge) ? splits[0] : rootAge;
        Arrays.sort(splits);
        // Every ranked history is equally likely, so lineages join in random pairs.
        List<Integer> lineages = IntStream.range(0, tips).boxed().collect(Collectors.toCollection(ArrayList::new));
        int[] left = new int[splits.length];
        int[] right = new int[splits.length];
        double[] ages = new double[2 * tips - 1];
        for (int split = 0; split < splits.length; split++) {
            left[split] = lineages.remove(random.nextInt(lineages.size()));
            right[split] = lineages.set(random.nextInt(lineages.size()), tips + split);
            ages[tips + split] = splits[split];
        }
        return new TimeTree(
                new Topology(
                        new Taxa(IntStream.rangeClosed(1, tips)
                                .mapToObj(tip -> "t" + tip)
                                .toList()),
                        left,
                        right),
                ages);
    }
}
