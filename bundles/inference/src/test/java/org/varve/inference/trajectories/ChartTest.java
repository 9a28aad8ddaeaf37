package org.varve.inference.trajectories;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.util.MathArrays;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.inference.BalancedStudy;
import org.varve.inference.Fitted;
import org.varve.inference.chain.Recipe;
import org.varve.inference.chain.StartingState;
import org.varve.inference.likelihood.Expansion;
import org.varve.inference.likelihood.Surrogates;
import org.varve.inference.moves.Typical;
import org.varve.inference.prior.LogPrior;
import org.varve.inference.state.ChainState;

/** The expected values are central differences: of the map to states, and of the chain's own density. The second gene lacks a taxon. */
class ChartTest {
    private static final double NUDGE = 1e-5;

    @TempDir
    Path folder;

    private ChainState state;
    private List<Expansion> expansions;
    private Chart chart;

    /** A position off the centre. */
    private double[] prepare(String clock, String treePrior, String older) throws IOException {

        Model model = BalancedStudy.in(folder, 3, 2, 400)
                .with("1.fasta", Files.readString(folder.resolve("1.fasta")).replaceFirst(">taab\n.*\n", ""))
                .with("c.tsv", "clade\ttaxa\tdensity\nroot\t\tuniform(2, 4)\nx\ttaa*\tuniform(0.2, 1.9)\n")
                .with("a.toml", """
                        alignment = "*.fasta"
                        tree = "t.nwk"
                        calibrations = "c.tsv"
                        clades.y = "tb*"
                        [model]
                        partitions = "files"
                        substitution = "HKY"
                        clocks = "per-partition"
                        """)
                .analysis(
                        "a.toml",
                        SequenceData.Use.EXACT,
                        "model.clock=" + clock,
                        "model.tree_prior=" + treePrior,
                        "older=" + older)
                .model();
        Recipe fitted = Fitted.recipe(model);
        Recipe bare = new Recipe(model, null);
        RandomGenerator random = new SplittableRandom(1);
        Typical typical = fitted.typical();
        expansions = fitted.expansions();
        state = typical.stateLike(new ChainState(model, bare.space(), StartingState.draw(bare, random)));
        chart = new Chart(state, typical.spreads(), expansions);
        double[] position = new double[chart.size];
        chart.read(state, position);
        Arrays.setAll(position, i -> position[i] + random.nextDouble(-0.3, 0.3));
        return position;
    }

    /** Moves the state, and returns the log Jacobian. */
    private double move(double[] position) {
        assertThat(chart.slopeAt(position, new double[chart.size])).isTrue();
        return chart.write(position, state);
    }

    private double[] variables(double[] position) {
        move(position);
        int[] free = new ClockValues(state).free;
        return Stream.concat(
                        Stream.of(
                                Arrays.stream(state.ages, state.tree.tips, state.ages.length),
                                Arrays.stream(free).mapToDouble(k -> state.coordinates[k])),
                        Arrays.stream(state.logLengths).map(own -> Arrays.stream(own, 0, state.tree.root())))
                .reduce(DoubleStream::concat)
                .orElseThrow()
                .toArray();
    }

    private double logDensity(double[] position) {
        double logJacobian = move(position);
        ChainState fresh = new ChainState(state.model, state.space, state.position());
        Surrogates likelihood = new Surrogates(expansions);
        likelihood.refresh(fresh);
        return logJacobian + new LogPrior(fresh, List.of()).logDensity() + likelihood.value(fresh);
    }

    private static double[] nudged(double[] position, int i, int sign) {
        double[] moved = position.clone();
        moved[i] += sign * NUDGE;
        return moved;
    }

    @ParameterizedTest
    @CsvSource({
        "lognormal, yule, ''",
        "autocorrelated, 'multiplicative(2, 1, 0.1)', ''",
        "autocorrelated, birth-death, y>x"
    })
    void theMapCanBeRetracedAndHasItsJacobianAndItsSlopes(String clock, String treePrior, String older)
            throws IOException {
        double[] position = prepare(clock, treePrior, older);
        double logJacobian = move(position);
        double[] back = new double[chart.size];
        assertThat(chart.read(state, back)).isCloseTo(logJacobian, within(1e-9));
        assertThat(back).containsExactly(position, within(1e-9));

        double[][] rises = new double[chart.size][];
        Arrays.setAll(
                rises,
                i -> MathArrays.scale(
                        0.5 / NUDGE,
                        MathArrays.ebeSubtract(variables(nudged(position, i, 1)), variables(nudged(position, i, -1)))));
        assertThat(Math.log(Math.abs(new LUDecomposition(MatrixUtils.createRealMatrix(rises)).getDeterminant())))
                .isCloseTo(logJacobian, within(1e-6));

        double[] expected = new double[chart.size];
        Arrays.setAll(
                expected,
                i -> (logDensity(nudged(position, i, 1)) - logDensity(nudged(position, i, -1))) / (2 * NUDGE));
        double[] slopes = new double[chart.size];
        chart.slopeAt(position, slopes);
        assertThat(slopes).containsExactly(expected, within(1e-3));
    }
}
