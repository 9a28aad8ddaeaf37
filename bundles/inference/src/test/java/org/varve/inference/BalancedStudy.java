package org.varve.inference;

import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.varve.testkit.LocalJob;

/** Genes that evolved on a balanced tree, whose branches have lognormal lengths. The tips are named by their paths, from "taa" to "tbb" at the depth 2. */
public final class BalancedStudy {
    private final RandomGenerator random = new SplittableRandom(1);
    private final StringBuilder fasta = new StringBuilder();

    private BalancedStudy() {}

    /** A job with the tree in t.nwk, and the genes in 0.fasta and so on. */
    public static LocalJob in(Path folder, int depth, int genes, int sites) {
        BalancedStudy study = new BalancedStudy();
        LocalJob job = LocalJob.discovering(folder);
        for (int gene = 0; gene < genes; gene++) {
            study.fasta.setLength(0);
            job.with("t.nwk", study.evolve("t", depth, study.ancestor(sites)) + ";");
            job.with(gene + ".fasta", study.fasta.toString());
        }
        return job;
    }

    private String ancestor(int sites) {
        return random.ints(sites, 0, 4)
                .mapToObj(base -> "" + "ACGT".charAt(base))
                .collect(Collectors.joining());
    }

    private String evolve(String name, int depth, String above) {
        double chance = 0.02 * Math.exp(0.4 * random.nextGaussian());
        String own = above.chars()
                .mapToObj(base -> "" + (random.nextDouble() < chance ? "ACGT".charAt(random.nextInt(4)) : (char) base))
                .collect(Collectors.joining());
        if (depth == 0) {
            fasta.append('>').append(name).append('\n').append(own).append('\n');
            return name;
        }
        return "(" + evolve(name + "a", depth - 1, own) + "," + evolve(name + "b", depth - 1, own) + ")";
    }
}
