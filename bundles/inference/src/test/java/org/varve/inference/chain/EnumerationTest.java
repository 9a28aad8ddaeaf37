package org.varve.inference.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.command.Arguments;
import org.varve.api.model.AnalysisReader;
import org.varve.api.model.Model;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Target;
import org.varve.inference.PosteriorSampler;
import org.varve.phylo.Topology;
import org.varve.runs.AnalysisOptions;
import org.varve.statistics.MonteCarlo;
import org.varve.testkit.AllTrees;
import org.varve.testkit.LocalJob;

/** Without data, a chain must visit each permitted topology equally often or, with a clock, each of its histories. */
class EnumerationTest {
    private static final int DRAWS = 6000;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "5|''",
                "7|clade(A B C) and clade(D E)",
                "5|not clade(A B) and not clade(B C) and not clade(A C)",
                "6|clade(A B, floating=F) and clade(C D)",
                "7|clade(A B C, floating=G) and clade(D E, floating=A) and not clade(A B)",
                "6|(clade(A B) and clade(C D) and clade(E F)) or (clade(A C) and clade(B E) and clade(D F))"
            })
    void topologiesHaveTheirPriorProbabilities(int tips, String constraints) {
        LocalJob job = LocalJob.discovering(folder)
                .with("c.csv", "clade,min,max\nroot,1,2\n")
                .with(
                        "a.fasta",
                        AllTrees.taxa(tips).names().stream()
                                .map(name -> ">" + name + "\nN\n")
                                .collect(Collectors.joining()))
                .with("a.toml", "alignment = 'a.fasta'\ncalibrations = 'c.csv'\nconstraints = '" + constraints + "'\n");
        for (boolean rooted : new boolean[] {false, true}) {
            Model model = AnalysisOptions.read(
                            new Arguments(Map.of("ANALYSIS", List.of("a.toml"))),
                            rooted ? AnalysisReader.Rooting.DATED : AnalysisReader.Rooting.UNROOTED,
                            job)
                    .model();
            Function<Topology, Set<Integer>> shape =
                    tree -> rooted ? AllTrees.clades(tree) : AllTrees.splits(AllTrees.clades(tree));
            Map<Set<Integer>, Long> weights = AllTrees.of(tips, rooted).stream()
                    .filter(tree -> AllTrees.obeys(tree, model.trees().constraint(), rooted))
                    .collect(Collectors.toMap(shape, tree -> rooted ? AllTrees.rankings(tree) : 1));
            List<Set<Integer>> visits = new ArrayList<>();
            try (Chain chain = new PosteriorSampler()
                    .prepare(model.withoutSequences(), null, 1, progress -> {})
                    .open(Target.posterior(0), 0, null)) {
                chain.advance(100, true);
                for (int draw = 0; draw < DRAWS; draw++) {
                    chain.advance(24, false);
                    visits.add(shape.apply(chain.draw().topology()));
                }
            }
            assertThat(weights.keySet()).containsAll(Set.copyOf(visits));
            double total = weights.values().stream().mapToLong(Long::longValue).sum();
            // Each topology's frequency, and each clade's, which has more power where there are many.
            List<Predicate<Set<Integer>>> events = Stream.<Predicate<Set<Integer>>>concat(
                            weights.keySet().stream().map(tree -> tree::equals),
                            IntStream.range(1, 1 << tips).mapToObj(clade -> tree -> tree.contains(clade)))
                    .toList();
            for (Predicate<Set<Integer>> event : events) {
                double expected = weights.entrySet().stream()
                                .filter(entry -> event.test(entry.getKey()))
                                .mapToLong(Map.Entry::getValue)
                                .sum()
                        / total;
                MonteCarlo seen = MonteCarlo.of(visits.stream()
                        .mapToDouble(tree -> event.test(tree) ? 1 : 0)
                        .toArray());
                assertThat(seen.ess()).isGreaterThan(50);
                // On the square-root scale, a count's error does not depend on its size.
                assertThat(Math.asin(Math.sqrt(seen.mean())))
                        .as("rooted: %s", rooted)
                        .isCloseTo(Math.asin(Math.sqrt(expected)), within(5 * 0.5 / Math.sqrt(seen.ess())));
            }
        }
    }
}
