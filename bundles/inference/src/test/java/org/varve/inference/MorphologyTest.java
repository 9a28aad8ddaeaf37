package org.varve.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.Source;
import org.varve.api.format.AlignmentFormat;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Partition;
import org.varve.api.model.Prior;
import org.varve.api.model.Ridge;
import org.varve.api.model.SequenceData;
import org.varve.api.model.SiteModelParser;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Target;
import org.varve.domain.FixedModels;
import org.varve.likelihood.vector.VectorBackend;
import org.varve.phylo.Alphabet;
import org.varve.phylo.DiscreteCharacter;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;
import org.varve.phylo.Tree;
import org.varve.runs.Providers;
import org.varve.statistics.Sample;
import org.varve.testkit.LocalJob;
import org.varve.testkit.RandomProblems;

/** Mk and Mkv, from a file to a posterior. */
class MorphologyTest {
    private static final String TREE = "((A:0.1,B:0.25):0.05,(C:0.3,D:0.02):0.15,(E:0.2,F:0.4):0.1);";
    private static final String THREE_STATES = "A 0012?1,B 021?01,C 1-2012,D 222010,E 10?221,F 0101?0";
    private static final String ANY_STATES =
            "A 00?01200(01)0,B 0110-1201{12},C 1021300?12,D 10?1312?02,E 011?022110,F 1120410100";

    @TempDir
    Path folder;

    private final LocalJob job = LocalJob.discovering(Path.of(""));

    private static String nexus(String rows, String ordered) {
        int characters =
                rows.replaceAll("^\\S+ |,.*", "").replaceAll("[({].*?[)}]", "x").length();
        return "#NEXUS\nbegin data; dimensions nchar=" + characters + "; format datatype=standard; matrix\n"
                + rows.replace(',', '\n') + "\n;\nend;\n"
                + (ordered.isEmpty() ? "" : "begin mrbayes; ctype ordered: " + ordered + "; end;");
    }

    private Partition partition(String rows, String ordered, String notation, Taxa taxa) {
        Source source = new Source("m.nex", nexus(rows, ordered));
        SitePatterns patterns = new SitePatterns.Builder(taxa, Alphabet.STANDARD)
                .add(
                        Providers.format(job, AlignmentFormat.class, source, "")
                                .read(source, 1, job::notice)
                                .get(0),
                        site -> true)
                .build();
        return new Partition("all", patterns, FixedModels.siteModel(job, notation, patterns), 0);
    }

    private static LikelihoodKernel open(Partition partition) {
        return new VectorBackend().open(partition.patterns(), partition.model().categories());
    }

    private double logLikelihood(String rows, String ordered, String notation, String newick) {
        Tree.Resolution tree = FixedModels.treeWithLengths(job, new Source("t.nwk", newick));
        Partition partition = partition(rows, ordered, notation, tree.topology().taxa());
        try (LikelihoodKernel kernel = open(partition)) {
            return kernel.logLikelihood(tree.topology(), tree.lengths(), FixedModels.process(partition.model()));
        }
    }

    /** IQ-TREE 2.0.7 with -st MORPH -blfix, and MK or ORDERED. It gives all characters one k, so all of these have three states. */
    @ParameterizedTest
    @CsvSource({
        "MK+FQ+G4{0.7}, '', -41.4421",
        "MK+FQ+ASC+G4{0.7}, '', -37.9746",
        "Mkv{all}+G4{0.7}, '', -37.9746",
        "MK+FQ+ASC_MIS+G4{0.7}, '', -37.5703",
        "Mkv+G4{0.7}, '', -37.5703",
        "Mk+G4{0.7}, all, -45.4476",
        "Mkv{all}+G4{0.7}, all, -41.7641"
    })
    void likelihoodsAreIqTrees(String notation, String ordered, double expected) {
        assertThat(logLikelihood(THREE_STATES, ordered, notation, TREE)).isCloseTo(expected, within(1e-4));
    }

    /** MrBayes 3.2.7a with coding=all and coding=variable, on the fixed tree. */
    @ParameterizedTest
    @CsvSource({"Mk+G4{0.7}, -64.88532", "Mkv{mrbayes}+G4{0.7}, -58.82444"})
    void likelihoodsAreMrBayess(String notation, double expected) {
        assertThat(logLikelihood(ANY_STATES, "3 5 10", notation, TREE)).isCloseTo(expected, within(1e-4));
    }

    @Test
    void mkvLeavesOutWhatMayBeConstantAndSaysSo() {
        String more = ANY_STATES.replace("A ", "A 1(01)?").replaceAll("([B-F]) ", "$1 10?");
        assertThat(logLikelihood(more, "", "Mkv", TREE))
                .isCloseTo(logLikelihood(ANY_STATES, "", "Mkv", TREE), within(1e-12));
        assertThat(job.notices()).anyMatch(notice -> notice.contains("leaves out the 3 of 13"));
        assertThatThrownBy(() -> logLikelihood("A 0,B 0", "", "Mkv", "(A:1,B:1);"))
                .hasMessageContaining("No character varies");
        assertThatThrownBy(() -> logLikelihood("A 0,B 1", "", "Mkv+I", "(A:1,B:1);"))
                .hasMessageContaining("no model for morphology");
        assertThatThrownBy(() -> logLikelihood("A 0,B 1", "", "GTR", "(A:1,B:1);"))
                .hasMessageContaining("no model for morphology");
    }

    /** Of two scored taxa, one has each state, however short the path between them. */
    @Test
    void mkvHasItsLimitWhereTheScoredTaxaAreJoinedByNoLength() {
        assertThat(logLikelihood("A 0,B 1,C ?", "", "Mkv+G4{0.5}", "((A:0,B:1e-300):1,C:1);"))
                .isCloseTo(Math.log(0.5), within(1e-6));
    }

    @ParameterizedTest
    @CsvSource({"0.2, 0.3", "3, -0.5"})
    void theRidgeOfAlphaAndTheRateIsAFlowWithItsJacobian(double alpha, double step) {
        SitePatterns patterns =
                partition("A 0,B 1", "", "Mk", new Taxa(List.of("A", "B"))).patterns();
        Ridge.Flow flow = Providers.only(job, SiteModelParser.class)
                .parse(
                        "Mkv+G4",
                        patterns,
                        (declared, fixed) -> new ModelParameter(
                                declared.name(),
                                List.of("alpha"),
                                declared.domain(),
                                0,
                                new Prior.Dirichlet(new double[] {1}, "")),
                        job)
                .ridges()
                .get(0)
                .flow();
        RandomGenerator unused = new SplittableRandom(0);
        double[] moved = {alpha};
        double[] near = {alpha + 1e-7};
        double logJacobian = flow.apply(moved, step, unused);
        flow.apply(near, step, unused);
        assertThat(logJacobian).isCloseTo(Math.log((near[0] - moved[0]) / 1e-7), within(1e-5));
        assertThat(flow.apply(moved, -step, unused)).isCloseTo(-logJacobian, within(1e-12));
        assertThat(moved[0]).isCloseTo(alpha, within(1e-12));
    }

    /** exp(Q t) by scaling and squaring, from the rate matrix as the model defines it. */
    private static double[][] transitions(DiscreteCharacter character, double length) {
        int k = character.states();
        double rate = character.ordered() ? k / (2.0 * k - 2) : 1.0 / (k - 1);
        RealMatrix step = MatrixUtils.createRealMatrix(k, k);
        for (int i = 0; i < k; i++) {
            for (int j = 0; j < k; j++) {
                if (character.ordered() ? Math.abs(i - j) == 1 : i != j) {
                    step.addToEntry(i, j, rate * length / 1024);
                    step.addToEntry(i, i, -rate * length / 1024);
                }
            }
        }
        RealMatrix series = MatrixUtils.createRealIdentityMatrix(k);
        for (int term = 7; term > 0; term--) {
            series = MatrixUtils.createRealIdentityMatrix(k)
                    .add(series.multiply(step).scalarMultiply(1.0 / term));
        }
        return series.power(1024).getData();
    }

    /** Plain pruning, rescaled at each node. */
    private static double logPruned(Topology topology, double[][][] matrices, IntUnaryOperator cells) {
        int k = matrices[0].length;
        double[][] partials = new double[topology.nodes()][k];
        double log = 0;
        for (int node = 0; node < partials.length; node++) {
            for (int i = 0; i < k; i++) {
                partials[node][i] = topology.isTip(node) ? cells.applyAsInt(node) >> i & 1 : 1;
                for (int child :
                        topology.isTip(node) ? new int[0] : new int[] {topology.left(node), topology.right(node)}) {
                    double sum = 0;
                    for (int j = 0; j < k; j++) {
                        sum += matrices[child][i][j] * partials[child][j];
                    }
                    partials[node][i] *= sum;
                }
            }
            double[] own = partials[node];
            double sum = Arrays.stream(own).sum();
            Arrays.setAll(own, i -> own[i] / sum);
            log += Math.log(sum);
        }
        return log - Math.log(k);
    }

    private static double plainMkv(SitePatterns patterns, Topology topology, double[] lengths, SiteProcess process) {
        double total = 0;
        for (int index = 0; index < patterns.count(); index++) {
            int pattern = index;
            DiscreteCharacter character = patterns.character(pattern);
            double log = Double.NEGATIVE_INFINITY;
            double constant = 0;
            for (SiteProcess.Component component : process.components()) {
                double[][][] matrices = IntStream.range(0, topology.root())
                        .mapToObj(branch -> transitions(character, component.rate() * lengths[branch]))
                        .toArray(double[][][]::new);
                double term = Math.log(component.weight())
                        + logPruned(topology, matrices, tip -> patterns.stateSet(pattern, tip));
                log = Math.max(log, term) + Math.log1p(Math.exp(-Math.abs(log - term)));
                for (int state = 0; state < character.states(); state++) {
                    int only = 1 << state;
                    constant += component.weight()
                            * Math.exp(logPruned(
                                    topology,
                                    matrices,
                                    tip -> patterns.stateSet(pattern, tip) == character.all() ? -1 : only));
                }
            }
            total += patterns.weight(pattern) * (log - Math.log1p(-constant));
        }
        return total;
    }

    /** The largest tree needs rescaling: its likelihoods are below the smallest double. */
    @ParameterizedTest
    @CsvSource({"5, 30, Mkv", "9, 30, Mkv+G3{0.4}", "40, 6, Mkv+G10{2}", "600, 3, Mkv+G2{1}"})
    void theKernelAndItsGradientAgreeWithPlainPruning(int tips, int characters, String notation) {
        RandomGenerator random = new SplittableRandom(tips);
        Topology topology = RandomProblems.topology(tips, false, random);
        String rows = topology.taxa().names().stream()
                .map(name -> name + " "
                        + IntStream.range(0, characters)
                                .mapToObj(site -> random.nextInt(5) == 0
                                        ? random.nextBoolean() ? "?" : "{01}"
                                        : "" + random.nextInt(6 - site % 5))
                                .collect(Collectors.joining()))
                .collect(Collectors.joining(","));
        Partition partition = partition(rows, "1-.\\2", notation, topology.taxa());
        SiteProcess process = FixedModels.process(partition.model());
        double[] lengths = random.doubles(topology.nodes(), 0.05, 0.4).toArray();
        double[] gradient = new double[lengths.length];
        try (LikelihoodKernel kernel = open(partition)) {
            // Each tip's branch is longer by 1e-8 under Mkv.
            double[] longer = IntStream.range(0, lengths.length)
                    .mapToDouble(node -> lengths[node] + (node < tips ? 1e-8 : 0))
                    .toArray();
            assertThat(kernel.gradient(topology, lengths, process, gradient))
                    .isCloseTo(plainMkv(partition.patterns(), topology, longer, process), within(1e-8));
            for (int branch = 0; branch < topology.root(); branch += 1 + tips / 10) {
                lengths[branch] += 1e-6;
                double above = kernel.logLikelihood(topology, lengths, process);
                lengths[branch] -= 2e-6;
                double below = kernel.logLikelihood(topology, lengths, process);
                lengths[branch] += 1e-6;
                assertThat(gradient[branch]).isCloseTo((above - below) / 2e-6, within(1e-5));
            }
        }
    }

    /**
     * Three taxa at a fixed root age, by the corrected surrogate and by kept partials. The expected mean of the log rate is a
     * sum over a grid of rates and ages, with the likelihood of plain pruning.
     */
    @ParameterizedTest
    @CsvSource({"tree='t.nwk'", "constraints='clade(A B)'"})
    void bothStrategiesGiveThePosteriorOfQuadrature(String topology) {
        String rows = "A 0010?12011,B 0011022?11,C 1101100200";
        Model model = LocalJob.discovering(folder)
                .with("m.nex", nexus(rows, "6 7"))
                .with("t.nwk", "((A,B),C);")
                .with("c.tsv", "clade\tdensity\nroot\tuniform(0.9999, 1.0001)\n")
                .with(
                        "a.toml",
                        "alignment='m.nex'\ncalibrations='c.tsv'\n" + topology
                                + "\n[model]\nsubstitution='Mkv'\nclock='strict'\ntree_prior='yule'\n[priors]\ndiversification=1e-6\nclock_rate='lognormal(-1, 1)'\n")
                .analysis("a.toml", SequenceData.Use.EXACT)
                .model();
        Topology tree = model.topology();
        int cherry = tree.parent(tree.taxa().indexOf("A"));
        Partition partition = model.partitions().get(0);
        double[] sums = new double[3];
        for (double logRate = -6; logRate < 4; logRate += 0.25) {
            for (double age = 0.0125; age < 1; age += 0.025) {
                double[] lengths = new double[5];
                for (int branch = 0; branch < 4; branch++) {
                    lengths[branch] =
                            Math.exp(logRate) * (branch == cherry ? 1 - age : tree.parent(branch) == cherry ? age : 1);
                }
                double weight =
                        Math.exp(plainMkv(partition.patterns(), tree, lengths, FixedModels.process(partition.model()))
                                - Math.pow(logRate + 1, 2) / 2);
                sums[0] += weight;
                sums[1] += weight * logRate;
                sums[2] += weight * age;
            }
        }
        int rate = model.chronology().parameters().size();
        double[][] batches = new double[2][40];
        try (Chain chain = new PosteriorSampler()
                .prepare(model, new VectorBackend(), 1, progress -> {})
                .open(Target.posterior(0), 0, null)) {
            chain.advance(200, true);
            for (int i = 0; i < 4000; i++) {
                chain.advance(1, false);
                batches[0][i / 100] += Math.log(chain.draw().values()[rate]) / 100;
                batches[1][i / 100] += chain.draw().ages()[3] / 100;
            }
        }
        for (int k = 0; k < 2; k++) {
            Sample means = new Sample(batches[k]);
            assertThat(means.sd() / Math.sqrt(40)).isLessThan(0.04);
            assertThat(means.mean()).isCloseTo(sums[k + 1] / sums[0], within(4 * means.sd() / Math.sqrt(40)));
        }
    }
}
