package org.varve.inference.chain;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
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
