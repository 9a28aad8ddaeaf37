package org.varve.inference.trajectories;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.api.model.Model;
import org.varve.api.model.RateDensity;
import org.varve.api.model.SequenceData;
import org.varve.inference.BalancedStudy;
import org.varve.inference.Fitted;
import org.varve.inference.chain.Recipe;
import org.varve.inference.chain.StartingState;
import org.varve.inference.likelihood.Expansion;
import org.varve.inference.state.ChainState;
import org.varve.phylo.Topology;

class AscentTest {
    @TempDir
    Path folder;

    /** Over the forks at which the second gene sees neither branch. */
    private static double squaredScores(ChainState state, List<Expansion> expansions) {
        Topology tree = state.model.topology();
        int[] unseen = IntStream.range(tree.tips(), tree.nodes())
                .filter(node -> IntStream.of(tree.left(node), tree.right(node))
                        .allMatch(branch -> expansions.get(1).axes().edges().edgeOf(branch) < 0))
                .toArray();
        assertThat(unseen).hasSize(7);
        double sum = 0;
        for (int node : unseen) {
            RateDensity.Fork fork = state.fork(1, node);
            state.rateDensity(1).standardise(fork);
            sum += fork.left * fork.left + fork.right * fork.right;
        }
        return sum;
    }

    /** Rates that no sequence sees follow the clock alone. The sum is χ² with 14 degrees of freedom, and leaves these bounds once in 4,000. */
    @Test
    void aChainGoesOnFromRatesThatAreDrawnAndNotFromThePeaksOwn() throws IOException {
        Model model = BalancedStudy.in(folder, 5, 2, 800)
                .with("1.fasta", Files.readString(folder.resolve("1.fasta")).replaceAll(">tbb.*\n.*\n", ""))
                .with("c.tsv", "clade\tdensity\nroot\tuniform(0.9, 1.1)\n")
                .with("a.toml", """
                        alignment = "*.fasta"
                        tree = "t.nwk"
                        calibrations = "c.tsv"
                        [model]
                        partitions = "files"
                        substitution = "JC"
                        clock = "autocorrelated"
                        clocks = "per-partition"
                        """)
                .analysis("a.toml", SequenceData.Use.EXACT)
                .model();
        Recipe fitted = Fitted.recipe(model);
        Recipe bare = new Recipe(model, null);
        RandomGenerator random = new SplittableRandom(1);
        List<Expansion> expansions = fitted.expansions();
        ChainState start =
                fitted.typical().stateLike(new ChainState(model, bare.space(), StartingState.draw(bare, random)));

        Ascent.Summit summit = Ascent.from(start, expansions, random, () -> {}).orElseThrow();

        assertThat(squaredScores(new ChainState(model, bare.space(), summit.start()), expansions))
                .isBetween(2.2, 42.6);
        assertThat(squaredScores(summit.typical().stateLike(start), expansions)).isLessThan(0.1);
    }
}
