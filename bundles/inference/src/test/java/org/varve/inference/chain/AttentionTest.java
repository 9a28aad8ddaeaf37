package org.varve.inference.chain;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.model.ModelParameter;
import org.varve.api.sampling.Chain.Pace;
import org.varve.api.sampling.Snapshot;
import org.varve.inference.moves.Efforts;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.ParameterSpace;
import org.varve.phylo.CladeKeys;

class AttentionTest {
    @TempDir
    Path folder;

    private static long key(ChainState state, int... tips) {
        long key = IntStream.of(tips).mapToLong(CladeKeys::of).sum();
        long all = IntStream.range(0, JointDraws.TIPS).mapToLong(CladeKeys::of).sum();
        return state.model.isDated() ? key : Math.min(key, all - key);
    }

    /** Beside a topology with the time 20, the aim is 8. */
    @Test
    void aParametersMovesFollowItsOwnTime() {
        JointDraws draws = new JointDraws("none", "", folder);
        Recipe recipe = new Recipe(draws.model, null);
        ChainState state = draws.draw(recipe.space());
        double[] before = state.values.clone();
        List<Step> steps = Step.of(recipe.operators(state, true));
        List<String> alphas = draws.model.parameters().stream()
                .map(ModelParameter::name)
                .filter(name -> name.startsWith("alpha"))
                .toList();
        Supplier<Stream<Double>> efforts = () -> steps.stream()
                .filter(step -> step.operator().kind().matches("alpha|invariant"))
                .map(step -> step.tuner().effort.now());
        new SlowParameters(state, Map.of(alphas.get(0), 16.0, alphas.get(1), 1.0), 20, 1).share(steps);
        assertThat(efforts.get()).containsExactly(1.0, 2.0, 1.0, 0.25);
        new SlowParameters(state, Map.of(alphas.get(0), 8.0, alphas.get(1), 8.0), 20, 0.5).share(steps);
        assertThat(efforts.get()).containsExactly(1.0, 1.5, 1.0, 0.625);
        assertThat(state.values).isEqualTo(before);
    }

    /** The aim is 2.5, so a time of 3.75 asks for 1.5 times the tries. A time of 2.75 under those is 4.125 without them. */
    @ParameterizedTest
    @ValueSource(strings = {"none", "lognormal"})
    void aSlowCladeAndItsRivalsKeepTheirEffortsOnceTheseHaveWorked(String clock) {
        JointDraws draws = new JointDraws(clock, "", folder);
        ChainState state = draws.draw(new ParameterSpace(draws.model.parameters()));
        Attention first = new Attention(Efforts.EVEN);
        Pace rival = new Pace(List.of("B", "C"), 0);
        Pace apart = new Pace(List.of("C", "E"), 2);
        first.attendTo(List.of(new Pace(List.of("A", "B"), 3.75), rival, apart), 1, state);
        assertThat(first.efforts().ofClades()).isEqualTo(Map.of(key(state, 0, 1), 1.5, key(state, 1, 2), 1.5));

        first.countIteration();
        Map<String, double[]> arrays = new LinkedHashMap<>();
        first.save(arrays);
        Attention resumed = new Attention(Efforts.EVEN);
        resumed.load(new Snapshot(arrays));
        resumed.attendTo(List.of(new Pace(List.of("A", "B"), 2.75), apart), 1, state);
        assertThat(resumed.efforts().ofClades()).isEqualTo(Map.of(key(state, 0, 1), 1.65));
    }
}
