package org.varve.inference.chain;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.varve.api.command.Arguments;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.model.AnalysisReader;
import org.varve.api.model.Model;
import org.varve.api.model.Partition;
import org.varve.api.model.SequenceData;
import org.varve.inference.moves.Rooting;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.ParameterSpace;
import org.varve.inference.state.Position;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;
import org.varve.runs.AnalysisOptions;
import org.varve.testkit.AllTrees;
import org.varve.testkit.LocalJob;

/**
 * Exact draws of a tree, its parameters and its sequences on five taxa, from the textbook definitions. Given the
 * sequences, the rest is then an exact draw from the posterior (Geweke 2004).
 */
final class JointDraws {
    static final int TIPS = 5;

    final Model model;
    final RandomGenerator random = new SplittableRandom(Long.getLong("varve.seed", 1));

    private final String clock;
    private final boolean compound;
    private final List<Topology> histories = new ArrayList<>();

    JointDraws(String clock, String setting, Path folder) {
        this.clock = clock;
        compound = setting.contains("gamma_dirichlet");
        String fasta = ">A\nAC\n>B\nAC\n>C\nAC\n>D\nAC\n>E\nAC\n";
        LocalJob job = LocalJob.discovering(folder)
                .with("1.fasta", fasta)
                .with("2.fasta", fasta)
                .with(
                        "c.tsv",
                        "clade\ttaxa\tmrca\tnode\tdensity\nroot\t\t\t\tuniform(1, 2)\nx\t\tA B\t\tuniform(0.3, 1.5)\ny\tC\t\tstem\tuniform(0.2, 2)\n")
                .with("a.toml", """
                        alignment = "*.fasta"
                        calibrations = "c.tsv"
                        constraints = "not clade(D E)"
                        [model]
                        partitions = "files"
                        substitution = "RJ+I+G4"
                        clock = "%s"
                        tree_prior = "yule"
                        [priors]
                        branch_length = "gamma(2, 10)"
                        clock_rate = "gamma(5, 15)"
                        clock_sigma = "gamma(4, 8)"
                        diversification = "gamma(4, 4)"
                        alpha = "gamma(2, 2)"
                        frequencies = "dirichlet(5)"
                        partition_rates = "dirichlet(4)"
                        """.formatted(clock));
        Arguments arguments = new Arguments(Map.of())
                .with(AnalysisOptions.ANALYSIS, List.of("a.toml"))
                .with(AnalysisOptions.SET, setting.isEmpty() ? List.of() : List.of(setting.split(";")));
        model = AnalysisOptions.read(arguments, AnalysisReader.Rooting.AS_WRITTEN, job)
                .model();
        AllTrees.of(TIPS, model.isDated()).stream()
                .filter(tree -> AllTrees.obeys(tree, model.trees().constraint(), model.isDated()))
                .forEach(histories::add);
    }

    /** Later draws are from the prior on these topologies alone. */
    void keepOnly(Predicate<Topology> wanted) {
        histories.removeIf(wanted.negate());
    }

    private double gamma(int shape, double rate) {
        return -random.doubles(shape).map(Math::log).sum() / rate;
    }

    private double[] dirichlet(int... concentrations) {
        double[] gammas = Arrays.stream(concentrations)
                .mapToDouble(shape -> gamma(shape, 1))
                .toArray();
        double total = Arrays.stream(gammas).sum();
        return Arrays.stream(gammas).map(value -> value / total).toArray();
    }

    ChainState draw(ParameterSpace space) {
        int clocks = model.clockCount();
        double[] ages = new double[2 * TIPS - 1];
        double[] all = new double[space.coordinateCount()];
        Topology tree = model.isDated() ? drawTimeTree(ages) : histories.get(random.nextInt(histories.size()));
        double diversification =
                gamma(8, 4 + ages[tree.root()] + Arrays.stream(ages).sum());
        double total = clocks * gamma(5, 15);
        double[] rates = Arrays.stream(
                        dirichlet(IntStream.generate(() -> 1).limit(clocks).toArray()))
                .map(share -> share * total)
                .toArray();
        double[] sigmas = DoubleStream.generate(() -> gamma(4, 8)).limit(clocks).toArray();
        for (int index = 0; index < space.count(); index++) {
            double[] values = switch (space.parameter(index).name().replaceFirst("\\(.*", "")) {
                case "diversification" -> new double[] {diversification};
                case "clock_rate" -> rates;
                case "clock_sigma" -> sigmas;
                case "partition_rates" -> dirichlet(4, 4);
                case "exchange_rates" -> dirichlet(1, 1, 1, 1, 1, 1);
                case "frequencies" -> dirichlet(5, 5, 5, 5);
                case "alpha" -> new double[] {gamma(2, 2)};
                default -> new double[] {random.nextDouble()};
            };
            double[] coordinates = space.coordinatesFor(index, values);
            System.arraycopy(coordinates, 0, all, space.coordinatesOf(index)[0], coordinates.length);
        }
        ChainState state = new ChainState(model, space, Position.of(tree, ages, new double[clocks][ages.length], all));
        if (model.isDated()) {
            IntStream.range(0, clocks)
                    .forEach(k ->
                            drawRates(state, state.logLengths[k], state.tree.root(), Math.log(rates[k]), sigmas[k]));
        } else {
            drawUnrooted(state);
        }
        state.refresh();
        return state;
    }

    /** By rejection from uniform topologies and ages, on the Yule density d^4 exp(-d (root + Σ t)). */
    private Topology drawTimeTree(double[] ages) {
        while (true) {
            Topology tree = histories.get(random.nextInt(histories.size()));
            Arrays.setAll(
                    ages,
                    node -> node < TIPS ? 0 : node == tree.root() ? random.nextDouble(1, 2) : random.nextDouble(2));

            double exposure = ages[tree.root()] + Arrays.stream(ages).sum();
            double pair = ages[tree.commonAncestor(BitSet.valueOf(new long[] {3}))];
            // Under a gamma(4, 4), d integrates out to (4 + exposure)^-8, and the exposure is at least 2.3.
            if (IntStream.range(0, tree.root()).allMatch(node -> ages[node] < ages[tree.parent(node)])
                    && pair > 0.3
                    && pair < 1.5
                    && ages[tree.parent(2)] > 0.2
                    && random.nextDouble() < Math.pow(6.3 / (4 + exposure), 8)) {
                return tree;
            }
        }
    }

    private void drawRates(ChainState state, double[] logLengths, int node, double logRate, double sigma) {
        for (int child :
                state.tree.isTip(node) ? new int[0] : new int[] {state.tree.left[node], state.tree.right[node]}) {
            boolean drifts = clock.equals("autocorrelated");
            double variance = clock.equals("strict") ? 0 : sigma * sigma * (drifts ? state.duration(child) / 2 : 1);
            double middle = logRate - variance / 2 + Math.sqrt(variance) * random.nextGaussian();
            logLengths[child] = middle + state.logDurations[child];
            drawRates(
                    state,
                    logLengths,
                    child,
                    drifts ? middle - variance / 2 + Math.sqrt(variance) * random.nextGaussian() : logRate,
                    sigma);
        }
    }

    private void drawUnrooted(ChainState state) {
        Rooting.hangFrom(state, TIPS - 1);
        int[] edges = IntStream.range(0, state.tree.nodes())
                .filter(node -> node != state.tree.root() && node != TIPS - 1)
                .toArray();
        double[] shares = dirichlet(Arrays.stream(edges)
                .map(node -> node < TIPS || node == state.tree.right[state.tree.root()] ? 4 : 2)
                .toArray());
        double treeLength = gamma(6, 4);
        IntStream.range(0, edges.length)
                .forEach(k ->
                        state.logLengths[0][edges[k]] = Math.log(compound ? treeLength * shares[k] : gamma(2, 10)));
    }

    /** The model with a few sites that evolved on a state whose values are derived. */
    Model withSequences(ChainState state, ParameterSpace space, int sites) {
        SequenceData.Alignments data = (SequenceData.Alignments) model.data();
        List<Partition> partitions = new ArrayList<>();
        for (Partition partition : data.partitions()) {
            SiteProcess process =
                    partition.model().process(model.valuesOf(partition.model().parameters(), state.values));
            double relative = model.relativeRate(partitions.size(), state.values);
            byte[][] codes = new byte[state.tree.nodes()][sites];
            double[] matrix = new double[16];
            for (int site = 0; site < sites; site++) {
                double rate =
                        random.nextDouble() < process.invariant() ? 0 : relative * process.rates()[random.nextInt(4)];
                codes[state.tree.root()][site] = pick(process.frequencies(), 0);
                for (int i = state.tree.nodes() - 2; i >= 0; i--) {
                    int node = state.tree.order[i];
                    process.transitionMatrix(rate * state.length(partition.clock(), node), matrix);
                    codes[node][site] =
                            pick(matrix, 4 * Integer.numberOfTrailingZeros(codes[state.tree.parent[node]][site]));
                }
            }
            // A gene that a taxon lacks gives some moves their work.
            if (partitions.isEmpty() && random.nextBoolean()) {
                Arrays.fill(codes[random.nextInt(TIPS)], Alphabet.DNA.missing());
            }
            partitions.add(new Partition(
                    partition.name(),
                    SitePatterns.of(Alignment.of(model.taxa(), Alphabet.DNA, Arrays.copyOf(codes, TIPS))),
                    partition.model(),
                    partition.clock()));
        }
        return new Model(
                model.trees(),
                model.branches(),
                new SequenceData.Alignments(partitions, data.shares(), SequenceData.Use.EXACT));
    }

    private byte pick(double[] probabilities, int from) {
        double rest = random.nextDouble();
        int state = 0;
        for (; state < 3 && rest >= probabilities[from + state]; state++) {
            rest -= probabilities[from + state];
        }
        return (byte) (1 << state);
    }
}
