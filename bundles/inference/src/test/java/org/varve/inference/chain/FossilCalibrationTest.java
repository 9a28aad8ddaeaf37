package org.varve.inference.chain;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Target;
import org.varve.inference.chain.FossilRecord.Node;
import org.varve.inference.state.Embedding;
import org.varve.likelihood.vector.VectorBackend;
import org.varve.testkit.LocalJob;
import org.varve.testkit.Uniformity;

/**
 * Simulation-based calibration (Talts et al. 2018) on trees that the process itself grew. An analysis sees each fossil's age to the
 * unit and, in one design, the living taxa's tree and the branch of every other fossil.
 */
class FossilCalibrationTest {
    private static final int REPLICATES =
            Integer.getInteger("varve.replicates", Boolean.getBoolean("varve.long") ? 2000 : 40);
    private static final int DRAWS = 19;
    private static final int THINNING = 4;
    private static final int MOST_TIPS = 14;
    private static final double SHIFT = 2.5;
    private static final double FRACTION = 0.7;

    @TempDir
    Path folder;

    private final RandomGenerator random = new SplittableRandom(Long.getLong("varve.seed", 1));

    /** The tree prior's values, the root's age, the number of ancestors, the sum of all ages, and any clock's rate. */
    private static double[] features(Draw draw, boolean clocked, int values) {
        int tips = draw.topology().tips();
        return DoubleStream.concat(
                        Arrays.stream(draw.values(), 0, 6),
                        DoubleStream.of(
                                draw.ages()[draw.topology().root()],
                                (double) IntStream.range(0, tips)
                                        .filter(draw::isSampledAncestor)
                                        .count(),
                                Arrays.stream(draw.ages()).sum(),
                                clocked ? draw.values()[values] : 0))
                .toArray();
    }

    /** Each feature's rank, as a share; null if the tree is too small or too large, which depends on the data alone. */
    private double @Nullable [] replicate(String design, String... settings) {
        double[] values = IntStream.range(0, 6)
                .mapToDouble(k -> k % 3 == 0 ? random.nextDouble(0.05, 0.35) : random.nextDouble(0.2, 0.7))
                .toArray();
        FossilRecord process = new FossilRecord(SHIFT, values, FRACTION, random);
        double start = random.nextDouble(4, 6);
        boolean origin = design.equals("origin");
        boolean morphology = design.equals("morphology");
        Node root =
                origin ? process.surviving(start) : new Node(start, process.surviving(start), process.surviving(start));
        List<Node> samples = root.all().filter(Node::isSample).collect(Collectors.toCollection(ArrayList::new));
        long living = samples.stream().filter(node -> node.age == 0).count();
        if (samples.size() < 3 || samples.size() > MOST_TIPS || living == samples.size() || (!origin && living < 2)) {
            return null;
        }
        Collections.shuffle(samples, new Random(random.nextLong()));
        IntStream.range(0, samples.size()).forEach(k -> samples.get(k).name = "t" + k);
        double rate = morphology ? random.nextDouble(0.02, 0.1) : 0;
        List<Node> scored = samples.stream()
                .filter(node -> node.age == 0 || samples.indexOf(node) % 3 > 0)
                .toList();
        if (morphology) {
            process.evolve(root, scored, rate, 0.02, 20);
        }
        StringBuilder tips = new StringBuilder("taxon,min,max,clade,node\n");
        for (Node node : samples) {
            String place = design.equals("given tree") && node.age > 0 && samples.indexOf(node) % 2 == 0
                    ? branch(root, node) + ",stem"
                    : ",";
            tips.append(node.name + "," + Math.floor(node.age) + "," + Math.ceil(node.age) + "," + place + "\n");
        }
        LocalJob job = LocalJob.discovering(folder)
                .with("tips.csv", tips.toString())
                .with("t.nwk", root.newick() + ";")
                .with("root.csv", "clade,density\nroot,\"uniform(4, 6)\"\n")
                .with(
                        "m.nex",
                        "#NEXUS\nbegin data; dimensions ntax=" + scored.size()
                                + " nchar=20; format datatype=standard; matrix\n"
                                + scored.stream()
                                        .map(node -> node.name + " " + node.characters + "\n")
                                        .collect(Collectors.joining())
                                + "; end;")
                .with(
                        "a.toml",
                        (origin ? "priors.origin = 'uniform(4, 6)'\n" : "calibrations = 'root.csv'\n")
                                + (design.equals("given tree") ? "tree = 't.nwk'\n" : "")
                                + (morphology
                                        ? "alignment = 'm.nex'\nmodel.substitution = 'Mkv'\nmodel.clock = 'igr'\n"
                                        : "")
                                + """
                        tips = "tips.csv"
                        model.epochs = [2.5]
                        priors.diversification = "uniform(0.05, 0.35)"
                        priors.turnover = "uniform(0.2, 0.7)"
                        priors.fossil_proportion = "uniform(0.2, 0.7)"
                        priors.sampling_fraction = 0.7
                        priors.clock_rate = "uniform(0.02, 0.1)"
                        priors.clock_variance = 0.02
                        """);
        Model model = job.analysis("a.toml", morphology ? SequenceData.Use.EXACT : SequenceData.Use.IGNORED, settings)
                .model();
        double[] truth = DoubleStream.concat(
                        Arrays.stream(values),
                        DoubleStream.of(
                                root.age,
                                (double) root.all()
                                        .filter(node -> node.children.size() == 1)
                                        .count(),
                                root.all()
                                        .mapToDouble(node -> node.children.size() == 1 ? 2 * node.age : node.age)
                                        .sum(),
                                rate))
                .toArray();
        return ranks(model, truth);
    }

    /** The living taxa below the branch from which a fossil descends. */
    private static String branch(Node root, Node fossil) {
        List<Node> above = root.all()
                .filter(node ->
                        node.all().anyMatch(fossil::equals) && !node.living().isEmpty())
                .toList();
        return String.join(" ", above.get(above.size() - 1).living());
    }

    private double[] ranks(Model model, double[] truth) {
        Recipe recipe = new Recipe(Embedding.coreOf(model), new VectorBackend());
        double[] below = new double[truth.length];
        double[] level = new double[truth.length];
        try (Chain chain = new MarkovChain(
                recipe, Target.posterior(0), random.nextLong(), () -> StartingState.draw(recipe, random), null)) {
            int thinning = model.isPriorOnly() ? 2 * THINNING : THINNING;
            chain.advance(8 * thinning, true);
            for (int k = 0; k < DRAWS; k++) {
                chain.advance(thinning, false);
                double[] drawn = features(
                        chain.draw(),
                        model.clocks() != null,
                        model.chronology().parameters().size());
                Arrays.setAll(below, i -> below[i] + (drawn[i] < truth[i] ? 1 : 0));
                Arrays.setAll(level, i -> level[i] + (drawn[i] == truth[i] ? 1 : 0));
            }
        }
        return IntStream.range(0, truth.length)
                .mapToDouble(i -> (below[i] + (level[i] + 1) * random.nextDouble()) / (DRAWS + 1))
                .toArray();
    }

    private double[] statistics(String design, int count, String... settings) {
        List<double[]> ranks = Stream.generate(() -> replicate(design, settings))
                .filter(Objects::nonNull)
                .limit(count)
                .toList();
        return IntStream.range(0, ranks.get(0).length)
                .mapToDouble(i -> Uniformity.statistic(
                        ranks.stream().mapToDouble(one -> one[i]).toArray()))
                .toArray();
    }

    @ParameterizedTest
    @ValueSource(strings = {"root", "origin", "given tree", "morphology"})
    void theTruthRanksUniformly(String design) {
        double[] statistics = statistics(design, REPLICATES);
        assertThat(Arrays.stream(statistics).boxed()).allMatch(statistic -> statistic < Uniformity.CRITICAL);
    }

    @Test
    void aWrongSamplingFractionIsCaught() {
        assertThat(Arrays.stream(statistics("root", 60, "priors.sampling_fraction=0.02"))
                        .max()
                        .orElseThrow())
                .isGreaterThan(Uniformity.CRITICAL);
    }
}
