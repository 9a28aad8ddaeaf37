package org.varve.inference.chain;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.distribution.GammaDistribution;
import org.apache.commons.math3.random.Well19937c;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.domain.FixedModels;
import org.varve.inference.state.ChainState;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.statistics.Seeds;
import org.varve.testkit.LocalJob;
import org.varve.testkit.RandomProblems;

/**
 * Small analyses, and exact draws from their effective priors. The draws use none of the product's densities: ages come
 * by rejection on the textbook formulas, and rates from the processes that define the clocks.
 */
final class KnownPrior {
    /** Tips are 0 to 5; then come (A,B) = 6, its parent 7, (D,E) = 8, its parent 9, and the root. */
    private static final String TREE = "(((A,B),C),((D,E),F));";

    private static final int[] PARENTS = {6, 6, 7, 8, 8, 9, 7, 10, 9, 10};

    /** The parameters' values by their columns, and the log rates by clock and branch. */
    record Truth(double[] ages, Map<String, Double> values, double[][] logRates) {}

    private final String clock;
    private final int clocks;
    private final String treePrior;
    private final RandomGenerator random;
    private final Well19937c forGammas;
    private final LocalJob job;
    private final double highest;
    private int partitions = 2;
    private boolean ordered;
    private String[] settings = {};

    /** With no clocks of their own, the two partitions share one. */
    KnownPrior(String clock, boolean perPartition, String treePrior, Path folder) {
        this.clock = clock;
        this.treePrior = treePrior;
        clocks = perPartition ? 2 : 1;
        random = Seeds.stream(Long.getLong("varve.seed", 1), clock + treePrior, clocks);
        forGammas = new Well19937c(random.nextLong());
        // The mixture is uniform as a whole, and brings in the leaps between its parts.
        job = LocalJob.discovering(folder)
                .with("t.nwk", TREE)
                .with(
                        "c.tsv",
                        "clade\ttaxa\tdensity\nroot\t\tuniform(1, 2)\nx\tA B C\tmixture(1: uniform(0.4, 0.7), 2: uniform(0.7, 1.3))\n")
                .with("a.toml", """
                        alignment = "*.fasta"
                        tree = "t.nwk"
                        calibrations = "c.tsv"
                        [model]
                        partitions = "files"
                        substitution = "HKY+I+G4"
                        clock = "%s"
                        clocks = "%s"
                        tree_prior = "%s"
                        [priors]
                        clock_rate = "gamma(5, 50)"
                        clock_rate_shares = "dirichlet(3)"
                        clock_variance = "gamma(2, 10)"
                        diversification = "gamma(4, 4)"
                        kappa = "gamma(6, 2)"
                        alpha = "gamma(2, 2)"
                        invariant = "uniform(0, 0.5)"
                        frequencies = "dirichlet(5)"
                        partition_rates = "dirichlet(4)"
                        """.formatted(
                                clock,
                                perPartition ? "per-partition" : "shared",
                                treePrior.matches("cond.*|mult.*") ? treePrior + "(2, 1, 0.1)" : treePrior));
        highest = 1.5
                * Stream.generate(this::proposeAges)
                        .limit(300_000)
                        .mapToDouble(this::ageDensity)
                        .max()
                        .orElseThrow();
    }

    /** In later truths (D,E) is older than the ancestor of A, B and C. The analysis says so only if {@code stated}. */
    KnownPrior withRelativeAge(boolean stated) {
        ordered = true;
        settings = new String[] {"clades.de=D E", stated ? "older=de>x" : "older="};
        return this;
    }

    /** On one clock. */
    KnownPrior withPartitions(int count) {
        partitions = count;
        return this;
    }

    private double gamma(double shape, double rate) {
        return new GammaDistribution(forGammas, shape, 1 / rate).sample();
    }

    private double[] dirichlet(int size, double concentration) {
        double[] gammas =
                DoubleStream.generate(() -> gamma(concentration, 1)).limit(size).toArray();
        double total = Arrays.stream(gammas).sum();
        return Arrays.stream(gammas).map(value -> value / total).toArray();
    }

    /** The ages by node, then the diversification and the turnover. */
    private double[] proposeAges() {
        double[] x = new double[13];
        do {
            Arrays.setAll(
                    x,
                    node -> node < 6
                            ? 0
                            : node == 7
                                    ? random.nextDouble(0.4, 1.3)
                                    : node == 10 ? random.nextDouble(1, 2) : random.nextDouble(2));
        } while (IntStream.range(6, 10).anyMatch(node -> x[node] >= x[PARENTS[node]]));
        x[11] = -Math.log(random.doubles(4).reduce(1, (a, b) -> a * b)) / 4;
        x[12] = treePrior.equals("yule") ? 0 : random.nextDouble();
        return x;
    }

    private double ageDensity(double[] x) {
        double root = x[10];
        DoubleUnaryOperator divisor = t -> 0.2 + 0.8 * Math.exp(-t);
        DoubleUnaryOperator cdf = t ->
                (1 - Math.exp(-t)) / divisor.applyAsDouble(t) / ((1 - Math.exp(-root)) / divisor.applyAsDouble(root));
        DoubleUnaryOperator kernel = t -> (cdf.applyAsDouble(t + 1e-6) - cdf.applyAsDouble(t - 1e-6)) / 2e-6;
        double uncalibrated = DoubleStream.of(x[6], x[8], x[9]).map(kernel).reduce(1, (a, b) -> a * b);
        if (treePrior.equals("multiplicative")) {
            return uncalibrated * kernel.applyAsDouble(x[7]);
        }
        if (treePrior.equals("conditional")) {
            int below = (int)
                    DoubleStream.of(x[6], x[8], x[9]).filter(t -> t < x[7]).count();
            double[] factorials = {1, 1, 2, 6};
            double share = cdf.applyAsDouble(x[7]);
            // The density is unbounded as the calibrated age nears the root's; the cap leaves out a negligible corner.
            return Math.min(
                    2000,
                    uncalibrated
                            * factorials[below]
                            * factorials[3 - below]
                            / Math.pow(share, below)
                            / Math.pow(1 - share, 3 - below));
        }
        DoubleUnaryOperator survivors = t -> 1 - x[12] * Math.exp(-x[11] * t);
        double density =
                Math.pow(x[11], 5) * Math.pow(1 - x[12], 6) * Math.exp(-x[11] * root) / survivors.applyAsDouble(root);
        return IntStream.rangeClosed(6, 10)
                .mapToDouble(node -> Math.exp(-x[11] * x[node]) / Math.pow(survivors.applyAsDouble(x[node]), 2))
                .reduce(density, (a, b) -> a * b);
    }

    Truth draw() {
        double[] x = Stream.generate(this::proposeAges)
                .filter(proposal -> random.nextDouble(highest) < ageDensity(proposal))
                .filter(proposal -> !ordered || proposal[8] > proposal[7])
                .findFirst()
                .orElseThrow();
        Map<String, Double> values = new HashMap<>(Map.of("diversification", x[11], "turnover", x[12]));
        double[] rateShares = dirichlet(clocks, 3);
        double[] varianceShares = dirichlet(clocks, 1);
        double totalRate = clocks * gamma(5, 50);
        double totalVariance = clocks * gamma(2, 10);
        double[][] logRates = new double[clocks][];
        double[] shares = dirichlet(partitions, 4);
        for (int p = 0; p < partitions; p++) {
            String suffix = "(p" + p + ")";
            if (p < clocks) {
                values.put("clock_rate" + (clocks > 1 ? suffix : ""), totalRate * rateShares[p]);
                double variance = clock.equals("igr") ? gamma(2, 10) : totalVariance * varianceShares[p];
                values.put("clock_sigma" + (clocks > 1 ? suffix : ""), Math.sqrt(variance));
                values.put("clock_variance" + (clocks > 1 ? suffix : ""), variance);
                logRates[p] = logRates(x, totalRate * rateShares[p], variance);
            }
            values.putAll(Map.of(
                    "kappa" + suffix,
                    gamma(6, 2),
                    "alpha" + suffix,
                    gamma(2, 2),
                    "invariant" + suffix,
                    random.nextDouble(0.5),
                    "substitution_share" + suffix,
                    shares[p]));
            double[] frequencies = dirichlet(4, 5);
            for (int state = 0; state < 4; state++) {
                values.put("frequencies_" + "ACGT".charAt(state) + suffix, frequencies[state]);
            }
        }
        return new Truth(Arrays.copyOf(x, 11), values, logRates);
    }

    private double[] logRates(double[] ages, double mean, double variance) {
        double[] onBranch = new double[11];
        double[] atNode = new double[11];
        atNode[10] = Math.log(mean);
        DoubleUnaryOperator drift = spread -> Math.sqrt(spread) * random.nextGaussian() - spread / 2;
        for (int node = 9; node >= 0; node--) {
            double half = variance * (ages[PARENTS[node]] - ages[node]) / 2;
            onBranch[node] = switch (clock) {
                case "strict" -> Math.log(mean);
                case "lognormal" -> Math.log(mean) + drift.applyAsDouble(variance);
                case "exponential" -> Math.log(mean * random.nextExponential());
                case "igr" -> {
                    // Gamma(a) is Gamma(a + 1) times U^(1/a), whose log does not underflow.
                    double shape = mean * (ages[PARENTS[node]] - ages[node]) / variance;
                    yield Math.log(mean * gamma(shape + 1, shape)) + Math.log(random.nextDouble()) / shape;
                }
                default -> atNode[PARENTS[node]] + drift.applyAsDouble(half);
            };
            atNode[node] = onBranch[node] + drift.applyAsDouble(half);
        }
        return onBranch;
    }

    /** Sets a state to a truth. */
    static void load(Truth truth, ChainState state) {
        System.arraycopy(truth.ages(), 0, state.ages, 0, state.ages.length);
        for (int p = 0; p < state.space.count(); p++) {
            if (state.space.parameter(p).isFree()) {
                double[] coordinates = state.space.coordinatesFor(
                        p,
                        state.space.parameter(p).columns().stream()
                                .mapToDouble(truth.values()::get)
                                .toArray());
                System.arraycopy(
                        coordinates, 0, state.coordinates, state.space.coordinatesOf(p)[0], coordinates.length);
            }
        }
        for (int c = 0; c < state.logLengths.length; c++) {
            for (int branch = 0; branch < 10; branch++) {
                state.logLengths[c][branch] = truth.logRates()[c][branch] + Math.log(state.duration(branch));
            }
        }
        state.refresh();
    }

    /** The analysis of sequences evolved under a truth, {@code stretch} times as fast as it says. Every second partition lacks F. */
    Model simulate(Truth truth, int sites, double stretch) {
        for (int p = 0; p < partitions; p++) {
            String suffix = "(p" + p + ")";
            Function<String, Double> value = name -> truth.values().get(name + suffix);
            String notation = "HKY{%s}+F{%s,%s,%s,%s}+I{%s}+G4{%s}"
                    .formatted(Stream.of(
                                    "kappa",
                                    "frequencies_A",
                                    "frequencies_C",
                                    "frequencies_G",
                                    "frequencies_T",
                                    "invariant",
                                    "alpha")
                            .map(value)
                            .toArray());
            SiteProcess process = FixedModels.process(FixedModels.siteModel(
                    job, notation, new SitePatterns.Builder(RandomProblems.taxa(2), Alphabet.DNA).build()));
            double[] logRates = truth.logRates()[p % clocks];
            double relative = stretch * (clocks > 1 ? 1 : partitions * value.apply("substitution_share"));
            char[][] letters = evolve(
                    process,
                    branch -> relative
                            * Math.exp(logRates[branch])
                            * (truth.ages()[PARENTS[branch]] - truth.ages()[branch]),
                    sites);
            job.with(
                    "p" + p + ".fasta",
                    IntStream.range(0, 6 - p % 2)
                            .mapToObj(tip -> ">" + (char) ('A' + tip) + "\n" + new String(letters[tip]) + "\n")
                            .collect(Collectors.joining()));
        }
        return job.analysis("a.toml", SequenceData.Use.EXACT, settings).model();
    }

    private char[][] evolve(SiteProcess process, IntToDoubleFunction lengths, int sites) {
        double[][][] matrices = new double[5][10][16];
        for (int i = 0; i < 50; i++) {
            process.transitionMatrix(
                    i < 40 ? process.rates()[i / 10] * lengths.applyAsDouble(i % 10) : 0, matrices[i / 10][i % 10]);
        }
        char[][] letters = new char[11][sites];
        for (int site = 0; site < sites; site++) {
            int category = random.nextDouble() < process.invariant() ? 4 : random.nextInt(4);
            for (int node = 10; node >= 0; node--) {
                double[] row = node == 10 ? process.frequencies() : matrices[category][node];
                int first = node == 10 ? 0 : 4 * "ACGT".indexOf(letters[PARENTS[node]][site]);
                int state = 0;
                for (double rest = random.nextDouble() - row[first]; rest > 0 && state < 3; ) {
                    rest -= row[first + ++state];
                }
                letters[node][site] = "ACGT".charAt(state);
            }
        }
        return letters;
    }
}
