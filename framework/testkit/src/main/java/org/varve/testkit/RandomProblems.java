package org.varve.testkit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.varve.api.likelihood.Eigensystem;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;

/** Seeded random trees, alignments and processes. */
public final class RandomProblems {
    private RandomProblems() {}

    public static Taxa taxa(int count) {
        return new Taxa(IntStream.range(0, count).mapToObj(tip -> "t" + tip).toList());
    }

    /** Joins lineages in random pairs or, for a caterpillar, each to the last. */
    public static Topology topology(int tips, boolean caterpillar, RandomGenerator random) {
        List<Integer> lineages =
                new ArrayList<>(IntStream.range(0, tips).boxed().toList());
        int[] left = new int[tips - 1];
        int[] right = new int[tips - 1];
        for (int fork = 0; fork < left.length; fork++) {
            left[fork] = lineages.remove(caterpillar ? lineages.size() - 1 : random.nextInt(lineages.size()));
            right[fork] = lineages.remove(random.nextInt(lineages.size()));
            lineages.add(tips + fork);
        }
        return new Topology(taxa(tips), left, right);
    }

    /** Columns that run from constant to random, with a tenth of their changes to any code, ambiguous ones included. */
    public static SitePatterns patterns(Alphabet alphabet, int tips, int sites, RandomGenerator random) {
        byte[][] codes = new byte[tips][sites];
        for (int site = 0; site < sites; site++) {
            double change = site % 3 == 0 ? 0 : Math.pow(random.nextDouble(), 2);
            int common = random.nextInt(alphabet.states());
            for (byte[] row : codes) {
                boolean changed = random.nextDouble() < change;
                int code = alphabet.codeOf(1 << (changed ? random.nextInt(alphabet.states()) : common));
                row[site] = (byte) (changed && random.nextInt(10) == 0 ? random.nextInt(1, alphabet.codes()) : code);
            }
        }
        return SitePatterns.of(Alignment.of(taxa(tips), alphabet, codes));
    }

    /** A plain process, whose rates span a factor of nearly 20. */
    public static SiteProcess process(int states, int categories, double invariant, RandomGenerator random) {
        return new SiteProcess(system(states, random), rates(categories), invariant);
    }

    /** A mixture of several rate matrices, each at several rates, with unequal weights. */
    public static SiteProcess mixture(
            int states, int matrices, int categories, double invariant, RandomGenerator random) {
        double[] weights = random.doubles((long) matrices * categories, 0.1, 1).toArray();
        double total = Arrays.stream(weights).sum();
        List<SiteProcess.Component> components = new ArrayList<>();
        for (int matrix = 0; matrix < matrices; matrix++) {
            Eigensystem system = system(states, random);
            for (double rate : rates(categories)) {
                components.add(new SiteProcess.Component(weights[components.size()] / total, rate, system));
            }
        }
        return new SiteProcess(components, system(states, random).frequencies(), invariant);
    }

    private static double[] rates(int categories) {
        return IntStream.range(0, categories)
                .mapToDouble(k -> Math.pow(20, (k + 0.5) / categories - 0.7))
                .toArray();
    }

    /**
     * A reversible rate matrix with unequal frequencies and distinct eigenvalues, built without an eigensolver: a
     * Householder reflection that takes the first axis to √π gives the orthonormal basis.
     */
    public static Eigensystem system(int states, RandomGenerator random) {
        double[] weights = random.doubles(states, 1, 2).toArray();
        double total = Arrays.stream(weights).sum();
        double[] frequencies =
                Arrays.stream(weights).map(weight -> weight / total).toArray();
        double[] roots = Arrays.stream(frequencies).map(Math::sqrt).toArray();
        double[] mirror = IntStream.range(0, states)
                .mapToDouble(i -> roots[i] - (i == 0 ? 1 : 0))
                .toArray();
        double norm = Arrays.stream(mirror).map(x -> x * x).sum();
        double[] vectors = new double[states * states];
        double[] inverse = new double[states * states];
        for (int i = 0; i < states; i++) {
            for (int k = 0; k < states; k++) {
                double entry = (i == k ? 1 : 0) - 2 * mirror[i] * mirror[k] / norm;
                vectors[i * states + k] = entry / roots[i];
                inverse[k * states + i] = entry * roots[i];
            }
        }
        // Eigenvalues this close to F81's keep every exchange rate positive.
        double[] eigenvalues = IntStream.range(0, states)
                .mapToDouble(k -> k == 0 ? 0 : -1.2 * (1 + random.nextDouble(0.5 / states)))
                .toArray();
        return new Eigensystem(frequencies, eigenvalues, vectors, inverse);
    }
}
