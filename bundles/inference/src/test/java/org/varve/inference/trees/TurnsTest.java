package org.varve.inference.trees;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.sampling.TreeDraw;
import org.varve.api.sampling.TreeSampler;
import org.varve.likelihood.vector.VectorBackend;
import org.varve.phylo.IndexedTree;
import org.varve.testkit.AllTrees;

/** A move that keeps the posterior changes no feature of an exact draw on average. Half of the draws have almost no data. */
class TurnsTest {
    private static final int REPLICATES = Integer.getInteger("varve.replicates", 2000);

    /** About 5,000 means are compared; a normal score passes this once in 1.7 million. */
    private static final double CRITICAL = 5;

    @TempDir
    Path folder;

    private static double[] features(TreeState state, Posterior posterior) {
        TreeDraw draw = state.draw(posterior.model.taxa());
        IndexedTree unrooted = IndexedTree.of(draw.topology(), draw.lengths()).unrooted();
        Set<Integer> clades = AllTrees.clades(draw.topology());
        Set<Integer> counted = posterior.model.isDated() ? clades : AllTrees.splits(clades);
        double[] lengths = Arrays.copyOf(unrooted.lengths(), unrooted.root());
        double classes = (double) Arrays.stream(
                        posterior
                                .model
                                .partitions()
                                .get(1)
                                .model()
                                .jump()
                                .orElseThrow()
                                .shown(Arrays.copyOfRange(state.values, state.values.length - 13, state.values.length)),
                        0,
                        6)
                .distinct()
                .count();
        return Stream.of(
                        DoubleStream.of(
                                state.logLikelihood(),
                                state.logPrior,
                                classes,
                                Arrays.stream(lengths).map(Math::log).sum(),
                                Math.log(lengths[0]),
                                Math.log(lengths[5] * lengths[6]),
                                Math.log(Arrays.stream(lengths).sum())),
                        DoubleStream.of(
                                state.ages[state.root],
                                Arrays.stream(state.ages).sum(),
                                posterior.model.isDated() ? (double) AllTrees.rankings(draw.topology()) : 0,
                                posterior.model.isDated()
                                        ? Math.log(state.lengths[0][state.left[state.root]]
                                                * state.lengths[0][state.right[state.root]])
                                        : 0),
                        IntStream.of(3, 5, 7, 12, 28).mapToDouble(clade -> counted.contains(clade) ? 1 : 0),
                        Arrays.stream(state.coordinates))
                .flatMapToDouble(some -> some)
                .toArray();
    }

    /**
     * For each kind of move, the largest standard score of a feature's mean change; NaN if it never changed one. If
     * {@code misled}, the target is the prior, and only the guided moves run, on the sequences of another tree.
     */
    private static Map<String, Double> scores(
            JointDraws draws, int replicates, boolean misled, UnaryOperator<Turn> tampering) {
        Map<String, double[][]> moments = new TreeMap<>();
        Posterior prior = new Posterior(draws.model, TreeSampler.Target.posterior(0), null);
        for (int replicate = 0; replicate < replicates; replicate++) {
            TreeState truth = draws.draw(prior.space);
            assertThat(prior.refresh(truth)).isTrue();
            TreeState source = misled ? draws.draw(prior.space) : truth;
            prior.refresh(source);
            try (Posterior posterior = new Posterior(
                    draws.withSequences(source, prior.space, misled ? 150 : replicate % 2 == 0 ? 1 : 12),
                    TreeSampler.Target.posterior(0),
                    new VectorBackend())) {
                posterior.refresh(truth);
                double[] before = features(truth, posterior);
                Turns.of(posterior, truth).stream()
                        .filter(turn -> !misled || turn.name().startsWith("guided"))
                        .map(turn -> misled ? fullyGuided(turn) : turn)
                        .map(tampering)
                        .collect(Collectors.groupingBy(Turn::name, TreeMap::new, Collectors.toList()))
                        .forEach((name, turns) -> {
                            TreeState state = new TreeState(posterior.model, posterior.space);
                            state.copyFrom(truth);
                            List<Turn> taken = Collections.nCopies(3, turns.get(draws.random.nextInt(turns.size())));
                            Walker walker = new Walker(posterior, taken, state, misled ? 0 : 1, 0, false);
                            walker.tuners.forEach(tuner -> tuner.load(new double[] {0.4, 0, 0, 0}, 0));
                            walker.iterate(draws.random, false, 1);
                            double[] after = features(walker.state, posterior);
                            double[][] sums = moments.computeIfAbsent(name, key -> new double[2][before.length]);
                            Arrays.setAll(sums[0], i -> sums[0][i] + after[i] - before[i]);
                            Arrays.setAll(sums[1], i -> sums[1][i] + Math.pow(after[i] - before[i], 2));
                        });
            }
        }
        Map<String, Double> scores = new TreeMap<>();
        moments.forEach((name, sums) -> scores.put(
                name,
                IntStream.range(0, sums[0].length)
                        .filter(i -> sums[1][i] > 1e-9)
                        .mapToDouble(i -> Math.abs(sums[0][i]) / Math.sqrt(sums[1][i]))
                        .max()
                        .orElse(Double.NaN)));
        return scores;
    }

    private static Turn fullyGuided(Turn turn) {
        return new Turn(
                turn.name(),
                proposal -> {
                    proposal.power = 1;
                    double logRatio = turn.move().apply(proposal);
                    proposal.power = 0;
                    return logRatio;
                },
                turn.sees(),
                turn.times());
    }

    private static Turn withoutRatio(Turn turn) {
        return new Turn(
                turn.name(),
                proposal -> {
                    double logRatio = turn.move().apply(proposal);
                    return Double.isFinite(logRatio) ? 0 : logRatio;
                },
                turn.sees(),
                turn.times());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "none|''",
                "none|priors.branch_length=gamma_dirichlet(6, 4, 4, 0.5)",
                "strict|''",
                "lognormal|model.clocks=per-partition",
                "autocorrelated|''"
            })
    void everyMoveKeepsThePosterior(String clock, String setting) {
        Map<String, Double> scores = scores(new JointDraws(clock, setting, folder), REPLICATES, false, turn -> turn);
        System.out.println(clock + ": the worst of " + scores.size() + " kinds of move has the score "
                + Collections.max(scores.values()));
        assertThat(scores)
                .hasSizeGreaterThan(12)
                .allSatisfy((name, score) -> assertThat(score).as(name).isLessThan(CRITICAL));
    }

    @Test
    void guidanceDoesNotBiasTheChain() {
        for (String clock : List.of("none", "lognormal")) {
            assertThat(scores(new JointDraws(clock, "", folder), REPLICATES, true, turn -> turn))
                    .isNotEmpty()
                    .allSatisfy((name, score) -> assertThat(score).as(name).isLessThan(CRITICAL));
        }
        assertThat(scores(new JointDraws("none", "", folder), 1000, true, TurnsTest::withoutRatio)
                        .get("guided SPR, lengths carried"))
                .isGreaterThan(CRITICAL);
    }

    @Test
    void aLostRatioIsCaught() {
        Map<String, Double> scores =
                scores(new JointDraws("lognormal", "", folder), 5000, false, TurnsTest::withoutRatio);
        for (String name : List.of(
                "one length",
                "new root",
                "model jump",
                "invariant and alpha",
                "guided SPR, lengths cut",
                "one age, rates fixed",
                "partition rate")) {
            assertThat(scores.get(name)).as(name).isGreaterThan(CRITICAL);
        }
    }
}
