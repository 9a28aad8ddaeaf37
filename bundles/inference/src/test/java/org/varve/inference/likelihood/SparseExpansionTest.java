package org.varve.inference.likelihood;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.inference.state.ParameterSpace;
import org.varve.likelihood.vector.VectorBackend;
import org.varve.phylo.Topology;
import org.varve.statistics.Sample;
import org.varve.testkit.LocalJob;
import org.varve.testkit.RandomProblems;

/** An expansion of a tree too large for a dense one, against the exact likelihood. */
class SparseExpansionTest {
    @TempDir
    Path folder;

    /** Sequences that evolve down a random tree under JC, with a rate for each site. */
    private Model model(int tips, int sites) {
        RandomGenerator random = new SplittableRandom(1);
        Topology topology = RandomProblems.topology(tips, false, random);
        double[] lengths = random.doubles(topology.nodes(), 0.01, 0.06).toArray();
        double[] rates =
                DoubleStream.generate(random::nextExponential).limit(sites).toArray();
        char[][] rows = new char[topology.nodes()][sites];
        for (int node = topology.root(); node >= 0; node--) {
            for (int site = 0; site < sites; site++) {
                boolean drawn = node == topology.root() || random.nextExponential() < lengths[node] * rates[site];
                rows[node][site] = drawn ? "ACGT".charAt(random.nextInt(4)) : rows[topology.parent(node)][site];
            }
        }
        String[] newick = new String[topology.nodes()];
        Arrays.setAll(
                newick,
                node -> node < tips
                        ? "t" + node
                        : "(" + newick[topology.left(node)] + "," + newick[topology.right(node)] + ")");
        return LocalJob.discovering(folder)
                .with("t.nwk", newick[topology.root()] + "'B(1, 2)';")
                .with(
                        "a.fasta",
                        IntStream.range(0, tips)
                                .mapToObj(tip -> ">t" + tip + "\n" + new String(rows[tip]) + "\n")
                                .collect(Collectors.joining()))
                .with("a.toml", "alignment='a.fasta'\ntree='t.nwk'\nmodel.substitution='JC+G4'\n")
                .analysis("a.toml", SequenceData.Use.EXACT)
                .model();
    }

    @Test
    void itIsSparseAndStillFollowsTheLikelihood() {
        Model model = model(150, 3000);
        ParameterSpace space = new ParameterSpace(model.parameters());
        try (ExactLikelihood exact = new ExactLikelihood(model, space, new VectorBackend())) {
            LikelihoodFit fit = new LikelihoodFit(model, space, exact, 0);
            Expansion expansion = fit.expand(fit.peak(objective -> objective), true, done -> {});
            int edges = expansion.axes().edges().count();
            // Within four steps of an edge there are at most 1 + 4 + 8 + 16 + 32, and the shape is one axis more.
            assertThat(IntStream.range(0, edges)
                            .map(edge -> expansion.precision().columns(edge).length))
                    .allMatch(size -> size <= 62);
            assertThat(expansion.axes().neighbourhoods.groupsApart(8)).hasSizeLessThanOrEqualTo(61);

            // A step of one SD on each of 297 edges costs about 150 log units. The exact correction needs an error near
            // 1.
            RandomGenerator random = new SplittableRandom(2);
            double[] errors = new double[20];
            Arrays.setAll(errors, draw -> fit.error(expansion, near(expansion, random)));
            assertThat(new Sample(errors).sd()).isLessThan(1);

            // The whole length is far less certain than its edges together suggest, since the sites' rates are unknown.
            double[] longer = IntStream.range(0, edges + 1)
                    .mapToDouble(axis -> expansion.centre()[axis] * (axis < edges ? 1.01 : 1))
                    .toArray();
            assertThat(Math.abs(fit.error(expansion, longer)))
                    .isLessThan(0.1 * (expansion.value() - expansion.at(longer)));
        }
    }

    /** The skew is fitted at some points, and must lessen the error at others. */
    @Test
    void aSkewFollowsTheLikelihoodBetter() {
        Model model = model(40, 600);
        ParameterSpace space = new ParameterSpace(model.parameters());
        try (ExactLikelihood exact = new ExactLikelihood(model, space, new VectorBackend())) {
            LikelihoodFit fit = new LikelihoodFit(model, space, exact, 0);
            Expansion plain = fit.expand(fit.peak(objective -> objective), true, done -> {});
            RandomGenerator random = new SplittableRandom(2);
            List<double[]> points =
                    Stream.generate(() -> near(plain, random)).limit(240).toList();
            Expansion skewed = fit.skewed(plain, fit.probe(points.subList(0, 40), false, done -> {}));
            ToDoubleFunction<Expansion> roughness = expansion -> new Sample(points.stream()
                            .skip(40)
                            .mapToDouble(point -> fit.error(expansion, point))
                            .toArray())
                    .sd();
            assertThat(roughness.applyAsDouble(skewed)).isLessThan(0.8 * roughness.applyAsDouble(plain));
        }
    }

    /** A step of about one SD along each axis. */
    private static double[] near(Expansion expansion, RandomGenerator random) {
        return IntStream.range(0, expansion.centre().length)
                .mapToDouble(axis -> expansion.centre()[axis]
                        + random.nextGaussian()
                                / Math.sqrt(expansion.precision().get(axis, axis)))
                .toArray();
    }

    @Test
    void aRiseIsTheQuadraticFormsForAnyPattern() {
        RandomGenerator random = new SplittableRandom(3);
        int size = 12;
        Precision precision = new Precision(IntStream.range(0, size)
                .mapToObj(i -> IntStream.range(0, size)
                        .filter(j -> Math.abs(i - j) < 3 || Math.max(i, j) == 9)
                        .toArray())
                .toArray(int[][]::new));
        double[][] matrix = new double[size][size];
        Arrays.setAll(precision.u, i -> random.nextGaussian());
        Arrays.setAll(precision.v, i -> random.nextGaussian());
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < size; j++) {
                double amount = Arrays.binarySearch(precision.columns(i), j) < 0 ? 0 : random.nextGaussian();
                if (amount != 0) {
                    precision.addTwice(i, j, amount);
                }
                matrix[i][j] += amount + precision.u[i] * precision.v[j];
                matrix[j][i] += amount + precision.u[i] * precision.v[j];
            }
        }
        RealMatrix dense = MatrixUtils.createRealMatrix(matrix);
        RealVector point = new ArrayRealVector(size);
        double[] slope = new double[size + 2];
        for (int move = 0; move < 100; move++) {
            int[] axes = IntStream.range(0, size)
                    .filter(axis -> random.nextBoolean())
                    .toArray();
            double[] distances = new double[size];
            Arrays.stream(axes).forEach(axis -> distances[axis] = random.nextGaussian());
            RealVector next = point.add(MatrixUtils.createRealVector(distances));
            assertThat(precision.rise(axes, axes.length, distances, slope))
                    .isCloseTo(
                            (point.dotProduct(dense.operate(point)) - next.dotProduct(dense.operate(next))) / 2,
                            within(1e-8));
            Arrays.stream(axes).forEach(axis -> precision.moveAlong(axis, distances[axis], slope));
            point = next;
        }
        assertThat(precision.times(point.toArray())).containsExactly(dense.operate(point.toArray()), within(1e-9));
    }
}
