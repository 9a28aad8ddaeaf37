package org.varve.inference.moves;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.inference.chain.Recipe;
import org.varve.inference.chain.StartingState;
import org.varve.inference.state.ChainState;
import org.varve.testkit.LocalJob;

/** Random sets of nodes, with and without ties, against the definitions of a flow and of its Jacobian. */
class AgeFlowTest {
    private static final double NUDGE = 1e-7;

    @TempDir
    Path folder;

    private ChainState state;
    private int[] owners;

    /** The owners' ages after a step from these, and then its log ratio. */
    private double[] after(AgeFlow flow, double[] ages, double step) {
        IntStream.range(0, owners.length).forEach(i -> state.setAge(owners[i], ages[i]));
        double logRatio = flow.apply(state, step, new SplittableRandom(0));
        double[] result = IntStream.rangeClosed(0, owners.length)
                .mapToDouble(i -> i < owners.length ? state.ages[owners[i]] : logRatio)
                .toArray();
        state.journal.rollBack(0);
        state.changes.clear();
        return result;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "((((A,B),C),(D,E)),((F,G),(H,(I,J))))'uniform(1, 2)';",
                "((((A,B)#2,C)#1,(D,E)),((F,G),(H,(I,J)#2)#1))'uniform(1, 2)';"
            })
    void theOppositeStepUndoesAStepAndTheRatioIsItsJacobian(String tree) {
        Model model = LocalJob.discovering(folder)
                .with("t.nwk", tree)
                .with("a.toml", "tree='t.nwk'\n")
                .analysis("a.toml", SequenceData.Use.IGNORED)
                .model();
        assertThat(model.chronology().hasTies()).isEqualTo(tree.contains("#"));
        Recipe recipe = new Recipe(model, null);
        RandomGenerator random = new SplittableRandom(1);
        for (int trial = 0; trial < 30; trial++) {
            state = new ChainState(model, recipe.space(), StartingState.draw(recipe, random));
            owners = NodePicks.all(state);
            double[] typical = StartingState.draw(recipe, random).ages();
            NavigableMap<Integer, Double> rises = new TreeMap<>();
            Arrays.stream(owners)
                    .filter(owner -> random.nextInt(4) > 0)
                    .forEach(owner -> rises.put(owner, random.nextGaussian()));
            AgeFlow flow = new AgeFlow(state, typical, rises, AgeFlow.depths(state), false, Direction.NONE);
            double[] start = Arrays.stream(owners)
                    .mapToDouble(owner -> state.ages[owner])
                    .toArray();
            double[] end = after(flow, start, 2);
            assertThat(Arrays.copyOf(after(flow, end, -2), start.length)).containsExactly(start, within(1e-12));
            double[][] slopes = new double[start.length][start.length];
            for (int i = 0; i < start.length; i++) {
                double[] nudged = start.clone();
                nudged[i] += NUDGE;
                double[] there = after(flow, nudged, 2);
                Arrays.setAll(slopes[i], j -> (there[j] - end[j]) / NUDGE);
            }
            assertThat(end[start.length])
                    .isCloseTo(
                            Math.log(new LUDecomposition(MatrixUtils.createRealMatrix(slopes)).getDeterminant()),
                            within(1e-4));
        }
    }
}
