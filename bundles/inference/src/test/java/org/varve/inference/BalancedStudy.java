package org.varve.inference;

import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.varve.testkit.LocalJob;

/** Genes that evolved on a balanced tree, whose branches have lognormal lengths. The tips are named by their paths, from "taa" to "tbb" at the depth 2. */
public final class BalancedStudy {
    /** The typical chance that a site is drawn afresh on a branch. */
    private static final double CHANCE = 0.02;

    private final RandomGenerator random = new SplittableRandom(1);
    private final StringBuilder fasta = new StringBuilder();

    private final double tipChance;

    private BalancedStudy(double tipChance) {
        this.tipChance = tipChance;
    }

    /** A job with the tree in t.nwk, and the genes in 0.fasta and so on. */
    public static LocalJob in(Path folder, int depth, int genes, int sites) {
        return in(folder, depth, genes, sites, CHANCE);
    }

    /** The same with another typical chance on the tips' branches. */
    public static LocalJob in(Path folder, int depth, int genes, int sites, double tipChance) {
        BalancedStudy study = new BalancedStudy(tipChance);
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
        double chance = (depth == 0 ? tipChance : CHANCE) * Math.exp(0.4 * random.nextGaussian());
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
