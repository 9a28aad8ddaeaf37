package org.varve.inference.likelihood;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.inference.chain.Recipe;
import org.varve.inference.chain.StartingState;
import org.varve.inference.state.ChainState;
import org.varve.likelihood.vector.VectorBackend;
import org.varve.testkit.LocalJob;

class AllocationsTest {
    /** With gaps, each draw of the profiles meets the sites' paths in another order. A history must not depend on those before it. */
    @Test
    void aHistoryFollowsItsOwnProfiles(@TempDir Path folder) {
        RandomGenerator random = new SplittableRandom(1);
        String fasta = "ABCDEFG"
                .chars()
                .mapToObj(taxon -> random.ints(60, 0, 10)
                        .mapToObj(k -> "LEFKAG----".substring(k, k + 1))
                        .collect(Collectors.joining("", ">" + (char) taxon + "\n", "\n")))
                .collect(Collectors.joining());
        Model model = LocalJob.discovering(folder)
                .with("a.fasta", fasta)
                .with("t.nwk", "((((A,B),C),D),((E,F),G));")
                .with(
                        "a.toml",
                        "alignment='a.fasta'\ntree='t.nwk'\nmodel.substitution='LG+FMIX{C10pi1:1:1,C10pi4:1:1,C10pi8:1:1}'\npriors.clock_rate=0.1\n")
                .analysis("a.toml", SequenceData.Use.EXACT)
                .model();
        Recipe recipe = new Recipe(model, null);
        ChainState state = new ChainState(model, recipe.space(), StartingState.draw(recipe, random));
        List<Axes> axes = List.of(Axes.ofAlignments(model, recipe.space(), 0));
        try (ExactLikelihood exact = new ExactLikelihood(model, recipe.space(), new VectorBackend())) {
            Histories used = new Histories(model, exact, axes);
            for (int round = 0; round < 4; round++) {
                new Allocations(model, exact).draw(state, random);
                Histories fresh = new Histories(model, exact, axes);
                used.draw(state, new SplittableRandom(round));
                fresh.draw(state, new SplittableRandom(round));
                assertThat(used.value(state)).isEqualTo(fresh.value(state));
            }
        }
    }
}
