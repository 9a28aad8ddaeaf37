package org.varve.inference.chain;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.util.MathArrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Partition;
import org.varve.api.model.SequenceData;
import org.varve.api.model.SiteModel;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Target;
import org.varve.domain.FixedModels;
import org.varve.domain.SiteEvolver;
import org.varve.inference.Fitted;
import org.varve.inference.PosteriorSampler;
import org.varve.inference.likelihood.FreeRates;
import org.varve.likelihood.vector.VectorBackend;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.Ascertainment;
import org.varve.phylo.SitePatterns;
import org.varve.testkit.LocalJob;

/**
 * Simulation-based calibration (Talts et al. 2018) of free rates, profile mixtures, +ASC and linked parameters. Their true values
 * are drawn from the textbook priors, and the rest from a chain on the prior. With -Dvarve.long it has 400 replicates.
 */
class MixtureCalibrationTest {
    private static final boolean LONG = System.getProperty("varve.long") != null;
    private static final int REPLICATES = Integer.getInteger("varve.replicates", LONG ? 400 : 20);
    private static final int DRAWS = 9;
    private static final int THINNING = LONG ? 12 : 8;

    /** Ranks are uniform only among independent draws. Three free rates beside invariant sites have a long ridge, which 400 replicates would see. */
    private static final int THINNING_ON_RIDGE = LONG ? 60 : THINNING;

    /** About 150 means are compared; a normal score passes this once in 16,000. */
    private static final double CRITICAL = 4;

    /** Enough to hold two rates, unless they are nearly equal. */
    private static final int MANY_SITES = 5000;

    private static final String PROFILES = "LG+FMIX{C10pi1,C10pi4,C10pi8}";

    @TempDir
    Path folder;

    private final RandomGenerator random = new SplittableRandom(1);

    private Model model(String substitution, String settings) {
        String fasta = Stream.of("A", "B", "C", "D", "E")
                .map(taxon -> ">" + taxon
                        + (substitution.startsWith("LG") ? "\nEF\n" : taxon.equals("A") ? "\nAG\n" : "\nAC\n"))
                .collect(Collectors.joining());
        return LocalJob.discovering(folder)
                .with("1.fasta", fasta)
                .with("2.fasta", fasta)
                .with("3.fasta", fasta)
                .with("t.nwk", "(((A,B),C),(D,E));")
                .with("c.csv", "clade,density\nroot,\"uniform(1, 2)\"\n")
                .with("a.toml", """
                        calibrations = "c.csv"
                        model = {partitions = "files", substitution = "%s", tree_prior = "yule"}
                        priors = {clock_rate = "gamma(8, 20)", clock_sigma = "gamma(4, 16)", diversification = "gamma(4, 4)", alpha = "gamma(4, 4)", partition_rates = "dirichlet(4)"}
                        """.formatted(substitution))
                .analysis("a.toml", SequenceData.Use.EXACT, settings.split(";"))
                .model();
    }

    private double[] flat(int size) {
        double[] parts =
                DoubleStream.generate(random::nextExponential).limit(size).toArray();
        double sum = Arrays.stream(parts).sum();
        return Arrays.stream(parts).map(part -> part / sum).toArray();
    }

    /** The true value of each column, with the mixtures' drawn afresh. Free rates are flat, then sorted and scaled to the mean 1. */
    private Map<String, Double> truth(Model model, Draw prior) {
        Map<String, Double> truth = quantities(model, prior);
        double[] weights = {};
        for (ModelParameter parameter : model.parameters()) {
            if (parameter.name().matches("(?:rate_weights|free_rates|profile_weights).*")) {
                double[] drawn = flat(parameter.size());
                double mean = 1;
                if (parameter.name().startsWith("free_rates")) {
                    Arrays.sort(drawn);
                    mean = MathArrays.linearCombination(weights, drawn);
                }
                for (int k = 0; k < drawn.length; k++) {
                    truth.put(parameter.columns().get(k), drawn[k] / mean);
                }
                weights = drawn;
            }
        }
        return truth;
    }

    private static Map<String, Double> quantities(Model model, Draw draw) {
        Map<String, Double> quantities = new TreeMap<>(Map.of(
                "root",
                draw.ages()[draw.topology().root()],
                "length",
                Arrays.stream(draw.meanLengths()).sum()));
        double[] shown = model.display().orElse(UnaryOperator.identity()).apply(draw.values());
        for (ModelParameter parameter : model.parameters()) {
            double[] own = model.valuesOf(List.of(parameter), shown);
            IntStream.range(0, parameter.isFree() ? own.length : 0)
                    .forEach(k -> quantities.put(parameter.columns().get(k), own[k]));
        }
        return quantities;
    }

    /** A partition's model with the true values in braces, the form that is held to IQ-TREE. */
    private static String fixed(SiteModel sites, Map<String, Double> truth, boolean reversed) {
        Function<String, List<Double>> values = name -> sites.parameters().stream()
                .filter(parameter -> parameter.name().startsWith(name))
                .flatMap(parameter -> parameter.columns().stream())
                .map(truth::get)
                .toList();
        List<Double> weights =
                new ArrayList<>(values.apply(sites.notation().contains("+R") ? "rate_weights" : "profile_weights"));
        if (reversed) {
            Collections.reverse(weights);
        }
        String notation = sites.notation();
        for (String term : List.of("K80:kappa", "+I:invariant", "+G4:alpha")) {
            List<String> parts = List.of(term.split(":", 2));
            notation = notation.replace(
                    parts.get(0),
                    parts.get(0)
                            + values.apply(parts.get(1))
                                    .toString()
                                    .replace('[', '{')
                                    .replace(']', '}'));
        }
        List<Double> rates = values.apply("free_rates");
        Iterator<Double> next = weights.iterator();
        return notation.contains("+R")
                ? notation
                        + IntStream.range(0, rates.size())
                                .mapToObj(k -> weights.get(k) + "," + rates.get(k))
                                .collect(Collectors.joining(",", "{", "}"))
                : Pattern.compile("pi\\d").matcher(notation).replaceAll(member -> member.group() + ":1:" + next.next());
    }

    private Model simulate(Model model, Draw draw, Map<String, Double> truth, int sites, boolean reversed) {
        List<Partition> partitions = new ArrayList<>();
        for (Partition partition : model.partitions()) {
            double rate = model.relativeRate(partitions.size(), draw.values());
            Alphabet alphabet = partition.patterns().alphabet();
            SiteEvolver evolver = new SiteEvolver(
                    draw.topology(),
                    Arrays.stream(draw.lengths()[partition.clock()])
                            .map(length -> rate * length)
                            .toArray(),
                    FixedModels.process(FixedModels.siteModel(
                            LocalJob.discovering(folder),
                            fixed(partition.model(), truth, reversed),
                            partition.patterns())));
            byte[][] codes = new byte[model.tips()][sites];
            byte[] states = new byte[draw.topology().nodes()];
            for (int site = 0; site < sites; site++) {
                do {
                    evolver.evolve(0, states, random);
                } while (partition.model().ascertainment() != Ascertainment.NONE
                        && IntStream.range(0, codes.length).allMatch(tip -> states[tip] == states[0]));
                for (int tip = 0; tip < codes.length; tip++) {
                    codes[tip][site] = (byte) alphabet.codeOf(1 << states[tip]);
                }
            }
            partitions.add(new Partition(
                    partition.name(),
                    SitePatterns.of(Alignment.of(model.taxa(), alphabet, codes)),
                    partition.model(),
                    partition.clock()));
        }
        return using(model, partitions, SequenceData.Use.EXACT);
    }

    private static Model using(Model model, List<Partition> partitions, SequenceData.Use use) {
        return new Model(
                model.trees(),
                model.branches(),
                new SequenceData.Alignments(partitions, ((SequenceData.Alignments) model.data()).shares(), use));
    }

    private static Chain open(Model model, long seed) {
        return new PosteriorSampler()
                .prepare(model, model.needsBackend() ? new VectorBackend() : null, seed, progress -> {})
                .open(Target.posterior(0), 0, null);
    }

    /** For each quantity, the worse standard score of the ranks' mean and of their spread. */
    private Map<String, Double> scores(Model model, int sites, boolean reversed) {
        Map<String, List<Double>> ranks = new TreeMap<>();
        int thinning = model.partitions().get(0).model().notation().contains("+I+R") ? THINNING_ON_RIDGE : THINNING;
        try (Chain prior = open(using(model, model.partitions(), SequenceData.Use.IGNORED), 0)) {
            prior.advance(100, true);
            for (int replicate = 1; replicate <= REPLICATES; replicate++) {
                prior.advance(20, false);
                Draw drawn = prior.draw();
                Map<String, Double> truth = truth(model, drawn);
                Map<String, Double> below = new HashMap<>();
                try (Chain chain = open(simulate(model, drawn, truth, sites, reversed), replicate)) {
                    chain.advance(30 + 5 * thinning, true);
                    for (int i = 0; i < DRAWS; i++) {
                        chain.advance(thinning, false);
                        quantities(model, chain.draw())
                                .forEach((name, value) ->
                                        below.merge(name, value < truth.get(name) ? 1.0 : 0, Double::sum));
                    }
                }
                below.forEach((name, count) -> ranks.computeIfAbsent(name, key -> new ArrayList<>())
                        .add((count + random.nextDouble()) / (DRAWS + 1)));
            }
        }
        return CalibrationTest.scoresOf(ranks);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "K80+I+R3|400|alignment=1.fasta;tree=t.nwk",
                "K80+R2|200|alignment=*.fasta;tree=t.nwk;partitions.3.clock=own;model.linked=kappa,rate_weights,free_rates",
                "K80+R2|" + MANY_SITES + "|alignment=1.fasta;tree=t.nwk",
                "K80+ASC+R2|100|alignment=1.fasta;tree=t.nwk",
                PROFILES + "+I|80|alignment=1.fasta;tree=t.nwk"
            })
    void theTruthsRanksAreUniform(String substitution, int sites, String settings) {
        Map<String, Double> scores = scores(model(substitution, settings), sites, false);
        System.out.println(substitution + ": the worst of " + scores.size() + " scores is "
                + Collections.max(scores.entrySet(), Map.Entry.comparingByValue()));
        assertThat(scores)
                .allSatisfy((name, score) -> assertThat(score).as(name).isLessThan(CRITICAL));
    }

    /** So the calibration above covers both ways of moving them. */
    @Test
    void freeRatesMoveOnTheSurrogateOnlyWhereTheDataHoldThem() {
        Model model = model("K80+R2", "alignment=1.fasta;tree=t.nwk");
        try (Chain prior = open(using(model, model.partitions(), SequenceData.Use.IGNORED), 0)) {
            prior.advance(100, true);
            Map<String, Double> truth = quantities(model, prior.draw());
            truth.putAll(
                    Map.of("rate_weights_1", 0.5, "rate_weights_2", 0.5, "free_rates_1", 0.3, "free_rates_2", 1.7));
            IntFunction<Set<ModelParameter>> held = sites -> FreeRates.heldBy(
                    model,
                    Fitted.recipe(simulate(model, prior.draw(), truth, sites, false))
                            .expansions());
            assertThat(held.apply(MANY_SITES)).isEmpty();
            assertThat(held.apply(30)).isEqualTo(model.mixingParameters()).hasSize(2);
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "varve.long", matches = ".*")
    void soTheyAreWithTheTopologyFree() {
        theTruthsRanksAreUniform("JC+R2", 200, "alignment=1.fasta;alignment=2.fasta");
        theTruthsRanksAreUniform("K80+ASC+G4", 100, "alignment=1.fasta");
    }

    @Test
    void dataFromOtherWeightsAreCaught() {
        assertThat(Collections.max(scores(model(PROFILES, "alignment=1.fasta;tree=t.nwk"), 300, true)
                        .values()))
                .isGreaterThan(CRITICAL);
    }
}
