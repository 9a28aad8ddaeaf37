package org.varve.simulation;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Source;
import org.varve.api.command.Arguments;
import org.varve.api.command.Parameter;
import org.varve.api.model.ClockModel;
import org.varve.api.model.RateDensity;
import org.varve.api.model.SiteModel;
import org.varve.api.model.SiteModelParser;
import org.varve.domain.FixedModels;
import org.varve.domain.NodeNames;
import org.varve.host.Limits;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;
import org.varve.phylo.Tree;
import org.varve.runs.AnalysisOptions;
import org.varve.runs.Providers;
import org.varve.runs.RunOptions;
import org.varve.statistics.Seeds;
import org.varve.text.Numbers;

/** A truth that the options spell out: a tree or a birth-death process, perhaps a clock, and a fixed model. */
final class GivenTruth {
    static final Parameter<String> MODEL = Parameter.text(
            "model", "M", "The substitution model with its values, such as \"HKY{5}+G4{0.5}\". Default: JC.");
    static final Parameter<Integer> TAXA =
            RunOptions.count("taxa", "Draw a birth-death tree with this many tips.", 2, Limits.TAXA);
    static final Parameter<Double> DIVERSIFICATION =
            positive("diversification", "The birth rate less the death rate, for --taxa. Default: 0.05.");
    static final Parameter<Double> TURNOVER = Parameter.option(
            "turnover", "X", "The death rate over the birth rate, for --taxa. Default: 0.", Numbers::parse);
    static final Parameter<Double> ROOT_AGE = positive("root-age", "The root's age, for --taxa. Default: drawn.");
    static final Parameter<String> CLOCK = Parameter.text(
            "clock", "NAME", "Take the tree's lengths as times, and draw rates from this clock. Default: strict.");
    static final Parameter<Double> RATE =
            positive("rate", "The clock's mean rate. Default: 0.2 substitutions per site from root to tip.");
    static final Parameter<double[]> SIGMA = Parameter.option(
            "sigma", "X", "A relaxed clock's sigma; for another clock, its parameters.", Numbers::parseList);
    static final List<Parameter<?>> ALL = List.of(MODEL, TAXA, DIVERSIFICATION, TURNOVER, ROOT_AGE, CLOCK, RATE, SIGMA);

    private static final double ULTRAMETRIC_TOLERANCE = 1e-3;

    private final Arguments arguments;
    private final Job job;
    private final long seed;
    private final Map<String, Object> values = new LinkedHashMap<>();

    GivenTruth(Arguments arguments, long seed, Job job) {
        this.arguments = arguments;
        this.seed = seed;
        this.job = job;
    }

    private static Parameter<Double> positive(String name, String description) {
        return Parameter.option(name, "X", description, Numbers::parsePositive);
    }

    Truth build(int sites) {
        if (arguments.has(TAXA) == arguments.has(AnalysisOptions.TREE)) {
            throw new InputException(
                    "There must be one thing to simulate on.", "Give an analysis, or --tree FILE, or --taxa N.");
        }
        if (arguments.has(TAXA)) {
            return onTimeTree(birthDeathTree(), sites);
        }
        if (Stream.of(DIVERSIFICATION, TURNOVER, ROOT_AGE).anyMatch(arguments::has)) {
            throw new InputException(
                    "--diversification, --turnover and --root-age describe a tree to draw, but --tree gives one.",
                    "Use them with --taxa.");
        }
        Source source = job.inputs().read(Path.of(arguments.require(AnalysisOptions.TREE)));
        Tree.Resolution tree = FixedModels.treeWithLengths(job, source);
        if (Stream.of(CLOCK, RATE, SIGMA).anyMatch(arguments::has)) {
            return onTimeTree(new BirthDeathTrees.TimeTree(tree.topology(), ages(tree, source)), sites);
        }
        return new Truth(
                tree.topology(), new double[0], List.of(segment(tree.topology(), tree.lengths(), sites)), values);
    }

    private BirthDeathTrees.TimeTree birthDeathTree() {
        double diversification = arguments.find(DIVERSIFICATION).orElse(0.05);
        double turnover = arguments.find(TURNOVER).orElse(0.0);
        if (turnover < 0 || turnover >= 1) {
            throw TURNOVER.location()
                    .error("The turnover is " + Numbers.exact(turnover) + ".", "Give one from 0 to below 1.");
        }
        values.put("diversification", diversification);
        values.put("turnover", turnover);
        return BirthDeathTrees.draw(
                arguments.require(TAXA),
                diversification,
                turnover,
                arguments.find(ROOT_AGE).orElse(Double.NaN),
                Seeds.stream(seed, "tree"));
    }

    private static double[] ages(Tree.Resolution tree, Source source) {
        Topology topology = tree.topology();
        double[] ages = new double[topology.nodes()];
        for (int node = topology.tips(); node < ages.length; node++) {
            double byLeft = ages[topology.left(node)] + tree.lengths()[topology.left(node)];
            double byRight = ages[topology.right(node)] + tree.lengths()[topology.right(node)];
            ages[node] = Math.max(byLeft, byRight);
            if (Math.abs(byLeft - byRight) > ULTRAMETRIC_TOLERANCE * ages[node]
                    || tree.lengths()[topology.left(node)] * tree.lengths()[topology.right(node)] == 0) {
                throw source.location()
                        .error(
                                "A clock needs a binary time tree, but the ancestor of "
                                        + NodeNames.spanning(topology, node)
                                        + " has a branch of length 0 or is not equally far from its tips.",
                                "Give an ultrametric tree, or leave out --clock and --rate to take its lengths as substitutions.");
            }
        }
        return ages;
    }

    private Truth onTimeTree(BirthDeathTrees.TimeTree tree, int sites) {
        Topology topology = tree.topology();
        double[] ages = tree.ages();
        ClockModel clock = Providers.named(
                job,
                ClockModel.class,
                arguments.find(CLOCK).orElse(arguments.has(SIGMA) ? "lognormal" : "strict"),
                "clock");
        double[] spread = arguments.find(SIGMA).orElse(new double[0]);
        if (spread.length != clock.parameters().size() || Arrays.stream(spread).anyMatch(value -> value <= 0)) {
            throw SIGMA.location()
                    .error(
                            "The " + clock.name() + " clock takes "
                                    + clock.parameters().size() + " positive values here.",
                            "Give one, such as --sigma 0.3, or none to the strict and the exponential clock.");
        }
        double meanRate = arguments.find(RATE).orElse(0.2 / ages[topology.root()]);
        values.put("age(root)", ages[topology.root()]);
        values.put("clock_rate", meanRate);
        for (int i = 0; i < spread.length; i++) {
            values.put(clock.parameters().get(i).name(), spread[i]);
        }
        double[] rates = new double[ages.length];
        Arrays.fill(rates, meanRate);
        clock.density(meanRate, spread).ifPresent(density -> drawRates(tree, density, rates));
        double[] lengths = new double[ages.length];
        Arrays.setAll(
                lengths,
                node -> node == topology.root() ? 0 : rates[node] * (ages[topology.parent(node)] - ages[node]));
        return new Truth(topology, ages, List.of(segment(topology, lengths, sites)), values);
    }

    private void drawRates(BirthDeathTrees.TimeTree tree, RateDensity density, double[] rates) {
        RandomGenerator random = Seeds.stream(seed, "rates");
        Topology topology = tree.topology();
        double[] ages = tree.ages();
        RateDensity.Fork fork = new RateDensity.Fork();
        for (int node = topology.root(); node >= topology.tips(); node--) {
            fork.logRateAbove = Math.log(rates[node]);
            fork.durationAbove = node == topology.root() ? 0 : ages[topology.parent(node)] - ages[node];
            fork.leftDuration = ages[node] - ages[topology.left(node)];
            fork.rightDuration = ages[node] - ages[topology.right(node)];
            fork.left = random.nextGaussian();
            fork.right = random.nextGaussian();
            density.realise(fork);
            rates[topology.left(node)] = Math.exp(fork.left);
            rates[topology.right(node)] = Math.exp(fork.right);
        }
    }

    private Truth.Segment segment(Topology topology, double[] lengths, int sites) {
        String notation = arguments.find(MODEL).orElse("JC");
        return MODEL.location().blame(() -> {
            Alphabet alphabet = Providers.only(job, SiteModelParser.class).alphabet(notation, job);
            // Counted in no data, frequencies are equal.
            SitePatterns none = new SitePatterns.Builder(topology.taxa(), alphabet).build();
            SiteModel model = FixedModels.siteModel(job, notation, none);
            BitSet all = topology.clade(topology.root());
            return new Truth.Segment(
                    "all",
                    sites,
                    alphabet,
                    FixedModels.process(model),
                    lengths,
                    all,
                    Truth.Characters.like(none.given(model.ascertainment()), all));
        });
    }
}
