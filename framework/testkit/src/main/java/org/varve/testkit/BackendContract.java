package org.varve.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.PartialsKernel;
import org.varve.api.likelihood.PatternLikelihoods;
import org.varve.api.likelihood.ProcessKind;
import org.varve.api.likelihood.SiteProcess;
import org.varve.host.Threads;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/** What every likelihood backend must do. Expected values come from {@link PlainLikelihood} and from closed forms. */
public abstract class BackendContract {
    protected abstract LikelihoodBackend backend();

    private LikelihoodKernel open(SitePatterns patterns, int categories) {
        Optional<String> obstacle = backend().obstacle(patterns.alphabet(), categories);
        Prerequisites.require(obstacle.isEmpty(), "the " + backend().name() + " backend, but " + obstacle.orElse(""));
        return backend().open(patterns, categories);
    }

    @ParameterizedTest
    @CsvSource({
        "DNA, 2, 40, 1, 0, false, 0.1",
        "DNA, 3, 50, 2, 0.3, false, 0.1",
        "DNA, 17, 301, 4, 0, false, 0.1",
        "DNA, 12, 9000, 5, 0.2, false, 0.1",
        "DNA, 30, 200, 8, 0.5, true, 0.000001",
        "DNA, 40, 70, 19, 0.1, false, 0.1",
        "DNA, 200, 60, 4, 0.1, false, 0.0001",
        "DNA, 4000, 12, 4, 0.2, false, 0.2",
        "DNA, 3000, 12, 1, 0, true, 0.5",
        "PROTEIN, 9, 1501, 4, 0, false, 0.3",
        "PROTEIN, 5, 33, 3, 0.3, true, 0.01",
        "PROTEIN, 1000, 8, 2, 0.1, false, 0.2"
    })
    public void agreesWithPlainPruningAndItsDifferences(
            Alphabet alphabet,
            int tips,
            int sites,
            int categories,
            double invariant,
            boolean caterpillar,
            double length) {
        RandomGenerator random = new SplittableRandom(tips);
        Topology topology = RandomProblems.topology(tips, caterpillar, random);
        SitePatterns patterns = RandomProblems.patterns(alphabet, tips, sites, random);
        SiteProcess process = RandomProblems.process(alphabet.states(), categories, invariant, random);
        double[] lengths =
                random.doubles(topology.nodes(), 0.1 * length, 2 * length).toArray();
        check(patterns, topology, lengths, process, random);
    }

    /** With no rate matrices, each pattern has its own. The larger trees must be rescaled. */
    @ParameterizedTest
    @CsvSource({
        "DNA, 11, 2500, 1, 5, 0.1",
        "DNA, 700, 12, 3, 1, 0",
        "PROTEIN, 8, 90, 4, 1, 0",
        "PROTEIN, 14, 20, 4, 3, 0.1",
        "PROTEIN, 300, 6, 3, 2, 0.2",
        "DNA, 9, 70, 0, 3, 0",
        "PROTEIN, 2, 30, 0, 1, 0",
        "PROTEIN, 300, 5, 0, 2, 0.2"
    })
    public void agreesOnMixturesAndSiteProfiles(
            Alphabet alphabet, int tips, int sites, int matrices, int categories, double invariant) {
        if (!backend().takes(matrices == 0 ? ProcessKind.SITE_PROFILES : ProcessKind.MIXTURE)) {
            // Not a skip: such a backend is right to refuse, and is never given the process.
            assertThat(backend().takes(ProcessKind.PLAIN)).isTrue();
            return;
        }
        RandomGenerator random = new SplittableRandom(tips);
        Topology topology = RandomProblems.topology(tips, false, random);
        SitePatterns patterns = RandomProblems.patterns(alphabet, tips, sites, random);
        SiteProcess process =
                RandomProblems.mixture(alphabet.states(), Math.max(1, matrices), categories, invariant, random);
        if (matrices == 0) {
            process = process.withProfiles(Stream.generate(() -> RandomProblems.system(alphabet.states(), random))
                    .limit(patterns.count())
                    .toList());
        }
        double[] lengths = random.doubles(topology.nodes(), 0.01, 0.3).toArray();
        check(patterns, topology, lengths, process, random);
        double[][] terms = PlainLikelihood.terms(patterns, topology, lengths, process);
        try (LikelihoodKernel kernel = open(patterns, terms.length)) {
            PatternLikelihoods found = kernel.byPattern(topology, lengths, process);
            assertThat(found.total())
                    .isCloseTo(kernel.logLikelihood(topology, lengths, process), withinPercentage(1e-9));
            for (int pattern = 0; pattern < patterns.count(); pattern++) {
                int component = pattern % terms.length;
                assertThat(found.posterior(component, pattern))
                        .isCloseTo(Math.exp(terms[component][pattern] - found.log(pattern)), within(1e-8));
            }
        }
    }

    /** Of twelve taxa, those with data are none, one, a few or most, and each of those lacks half of the sites. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 4, 9})
    public void agreesWhereTaxaLackData(int observed) {
        RandomGenerator random = new SplittableRandom(observed);
        byte[][] codes = new byte[12][40];
        for (int taxon = 0; taxon < codes.length; taxon++) {
            for (int site = 0; site < 40; site++) {
                codes[taxon][site] = taxon < observed && random.nextBoolean()
                        ? (byte) (1 << random.nextInt(4))
                        : Alphabet.DNA.missing();
            }
        }
        SitePatterns patterns = SitePatterns.of(Alignment.of(RandomProblems.taxa(12), Alphabet.DNA, codes));
        Topology topology = RandomProblems.topology(12, false, random);
        check(
                patterns,
                topology,
                random.doubles(topology.nodes(), 0.01, 0.3).toArray(),
                RandomProblems.process(4, 3, 0.1, random),
                random);
    }

    /** Sampled ancestors have no length, and a clock can make any branch almost as short. */
    @Test
    public void agreesOnBranchesOfNoLength() {
        RandomGenerator random = new SplittableRandom(5);
        SitePatterns patterns = RandomProblems.patterns(Alphabet.DNA, 400, 20, random);
        Topology topology = RandomProblems.topology(400, false, random);
        SiteProcess process = RandomProblems.process(4, 4, 0, random);
        double[] lengths = IntStream.range(0, topology.nodes())
                .mapToDouble(node -> node == 0 || (node >= 400 && node % 3 == 0) ? 0 : Math.pow(10, -random.nextInt(7)))
                .toArray();
        double expected = PlainLikelihood.of(patterns, topology, lengths, process);
        try (LikelihoodKernel kernel = open(patterns, 4)) {
            assertThat(kernel.logLikelihood(topology, lengths, process)).isCloseTo(expected, withinPercentage(1e-6));
            assertThat(stepByStep(patterns, topology, lengths, process)).isCloseTo(expected, withinPercentage(1e-6));
            assertThat(kernel.logLikelihood(topology, new double[lengths.length], process))
                    .isLessThan(2 * expected);
        }
    }

    /** The same buffers serve one tree and process after another. */
    @Test
    public void stepsFollowChangingTrees() {
        RandomGenerator random = new SplittableRandom(6);
        SitePatterns patterns = RandomProblems.patterns(Alphabet.DNA, 7, 150, random);
        open(patterns, 3).close();
        try (PartialsKernel kernel = backend().openPartials(patterns, 3, 13)) {
            for (int round = 0; round < 60; round++) {
                Topology topology = RandomProblems.topology(7, false, random);
                SiteProcess process = RandomProblems.process(4, 3, 0.1, random);
                double[] lengths = random.doubles(topology.nodes(), 0.01, 0.3).toArray();
                assertThat(stepByStep(kernel, topology, lengths, process))
                        .isCloseTo(PlainLikelihood.of(patterns, topology, lengths, process), withinPercentage(1e-9));
            }
        }
    }

    /** Holds the whole tree's likelihood, the steps and the gradient to plain pruning. */
    private void check(
            SitePatterns patterns, Topology topology, double[] lengths, SiteProcess process, RandomGenerator random) {
        double expected = PlainLikelihood.of(patterns, topology, lengths, process);
        Offset<Double> rounding = within(1e-8 * Math.abs(expected) + 1e-12);
        double[] gradient = new double[lengths.length];
        try (LikelihoodKernel kernel = open(patterns, process.components().size())) {
            assertThat(kernel.logLikelihood(topology, lengths, process)).isCloseTo(expected, rounding);
            assertThat(stepByStep(patterns, topology, lengths, process)).isCloseTo(expected, rounding);
            assertThat(kernel.gradient(topology, lengths, process, gradient)).isCloseTo(expected, rounding);
        }
        for (int branch :
                new int[] {0, topology.root() - 1, topology.left(topology.root()), random.nextInt(topology.root())}) {
            double step = 1e-3 * lengths[branch];
            double[] moved = lengths.clone();
            moved[branch] += step;
            double above = PlainLikelihood.of(patterns, topology, moved, process);
            moved[branch] -= 2 * step;
            double slope = (above - PlainLikelihood.of(patterns, topology, moved, process)) / (2 * step);
            assertThat(gradient[branch])
                    .as("branch %d", branch)
                    .isCloseTo(
                            slope, within(1e-5 * (Math.abs(slope) + 1 / lengths[branch] + (double) patterns.sites())));
        }
    }

    private double stepByStep(SitePatterns patterns, Topology topology, double[] lengths, SiteProcess process) {
        try (PartialsKernel kernel =
                backend().openPartials(patterns, process.components().size(), topology.nodes())) {
            return stepByStep(kernel, topology, lengths, process);
        }
    }

    /** Fills each node's buffer, up to the root's children. */
    public static void pruneBelowRoot(PartialsKernel kernel, Topology topology, double[] lengths, SiteProcess process) {
        for (int node = 0; node < topology.root(); node++) {
            if (topology.isTip(node)) {
                kernel.tip(node, node, lengths[node], process);
            } else {
                kernel.join(node, topology.left(node), topology.right(node), lengths[node], process);
            }
        }
    }

    /** Prunes up to the root's children, and carries one of them across the root to meet the other. */
    public static double stepByStep(PartialsKernel kernel, Topology topology, double[] lengths, SiteProcess process) {
        pruneBelowRoot(kernel, topology, lengths, process);
        int root = topology.root();
        int last = root - 1;
        int other = topology.left(root) + topology.right(root) - last;
        if (topology.isTip(last)) {
            return kernel.logLikelihood(last, other, PartialsKernel.NONE, process);
        }
        kernel.join(root, other, PartialsKernel.NONE, lengths[last], process);
        return kernel.logLikelihood(topology.left(last), topology.right(last), root, process);
    }

    @Test
    public void givesTheClosedFormForTwoSequences() {
        RandomGenerator random = new SplittableRandom(1);
        SiteProcess skewed = RandomProblems.process(4, 1, 0, random);
        double[] pi = skewed.frequencies();
        // With equal eigenvalues, the process is F81: P(i, j) = π_j (1 - e^-t) + δ_ij e^-t.
        SiteProcess f81 = new SiteProcess(
                pi,
                new double[] {0, -1, -1, -1},
                skewed.eigenvectors(),
                skewed.inverseEigenvectors(),
                new double[] {1},
                0);
        SitePatterns patterns = SitePatterns.of(Alignment.of(
                RandomProblems.taxa(2), Alphabet.DNA, new byte[][] {{1, 1, 1, 2}, {1, 1, 8, 15}}));
        double stay = Math.exp(-0.3);
        double expected = 2 * Math.log(pi[0] * (pi[0] * (1 - stay) + stay))
                + Math.log(pi[0] * pi[3] * (1 - stay))
                + Math.log(pi[1]);
        try (LikelihoodKernel kernel = open(patterns, 1)) {
            assertThat(kernel.logLikelihood(RandomProblems.topology(2, false, random), new double[] {0.1, 0.2, 0}, f81))
                    .isCloseTo(expected, within(1e-12));
        }
    }

    @Test
    public void aResultDoesNotDependOnEarlierCalls() {
        RandomGenerator random = new SplittableRandom(2);
        SitePatterns patterns = RandomProblems.patterns(Alphabet.DNA, 150, 100, random);
        Topology first = RandomProblems.topology(150, false, random);
        Topology second = RandomProblems.topology(150, true, random);
        SiteProcess process = RandomProblems.process(4, 4, 0.1, random);
        double[] lengths = random.doubles(first.nodes(), 0.01, 0.3).toArray();
        double[] tiny = Arrays.stream(lengths).map(length -> length * 1e-5).toArray();
        try (LikelihoodKernel kernel = open(patterns, 4)) {
            double before = kernel.logLikelihood(first, lengths, process);
            assertThat(kernel.gradient(second, tiny, process, new double[lengths.length]))
                    .isCloseTo(PlainLikelihood.of(patterns, second, tiny, process), withinPercentage(1e-6));
            assertThat(kernel.logLikelihood(first, lengths, process)).isEqualTo(before);
        }
    }

    @Test
    public void idleThreadsChangeNoDigit() {
        RandomGenerator random = new SplittableRandom(4);
        SitePatterns patterns = RandomProblems.patterns(Alphabet.DNA, 30, 12_000, random);
        Topology topology = RandomProblems.topology(30, false, random);
        SiteProcess process = RandomProblems.process(4, 4, 0.1, random);
        double[] lengths = random.doubles(topology.nodes(), 0.01, 0.3).toArray();
        Supplier<double[]> results = () -> {
            double[] all = new double[lengths.length + 2];
            double[] gradient = new double[lengths.length];
            try (LikelihoodKernel kernel = open(patterns, 4)) {
                all[0] = kernel.gradient(topology, lengths, process, gradient);
            }
            all[1] = stepByStep(patterns, topology, lengths, process);
            System.arraycopy(gradient, 0, all, 2, gradient.length);
            return all;
        };
        assertThat(Threads.helped(7, results)).containsExactly(results.get());
    }

    @Test
    public void kernelsWorkSideBySide() {
        RandomGenerator random = new SplittableRandom(3);
        SitePatterns patterns = RandomProblems.patterns(Alphabet.DNA, 10, 100, random);
        Topology topology = RandomProblems.topology(10, false, random);
        SiteProcess process = RandomProblems.process(4, 4, 0, random);
        double[] lengths = random.doubles(topology.nodes(), 0.01, 0.3).toArray();
        open(patterns, 4).close();
        Set<Double> results = IntStream.range(0, 200)
                .parallel()
                .mapToObj(task -> {
                    try (LikelihoodKernel kernel = open(patterns, 4)) {
                        return kernel.logLikelihood(topology, lengths, process);
                    }
                })
                .collect(Collectors.toSet());
        assertThat(results).hasSize(1);
    }
}
