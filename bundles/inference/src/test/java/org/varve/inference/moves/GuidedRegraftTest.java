package org.varve.inference.moves;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.DoubleUnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.api.command.Arguments;
import org.varve.api.model.AnalysisReader;
import org.varve.api.model.Model;
import org.varve.inference.chain.Recipe;
import org.varve.inference.chain.StartingState;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Metropolis;
import org.varve.inference.state.MutableTree;
import org.varve.inference.state.Position;
import org.varve.phylo.SitePatterns;
import org.varve.runs.AnalysisOptions;
import org.varve.statistics.MonteCarlo;
import org.varve.testkit.LocalJob;

/** On a tree so large that most tries look only nearby. Expected values come from Fitch's rule, one site at a time. */
class GuidedRegraftTest {
    private static final int TIPS = 90;
    private static final int SITES = 150;

    private final RandomGenerator random = new SplittableRandom(1);
    private ChainState state;
    private SitePatterns patterns;

    @BeforeEach
    void read(@TempDir Path folder) {
        // Every third taxon lacks most sites, so that whole words are left out.
        String fasta = IntStream.range(0, TIPS)
                .mapToObj(tip -> ">t" + tip + "\n"
                        + IntStream.range(0, SITES)
                                .mapToObj(site -> tip % 3 == 0 && site > 10
                                        ? "N"
                                        : random.nextInt(8) > 0 ? "A" : "" + "CGT".charAt(random.nextInt(3)))
                                .collect(Collectors.joining()))
                .collect(Collectors.joining("\n"));
        LocalJob job = LocalJob.discovering(folder)
                .with("a.fasta", fasta)
                .with("a.toml", "alignment = 'a.fasta'\nmodel.clock = 'none'\nmodel.substitution = 'JC'");
        Model model = AnalysisOptions.read(
                        new Arguments(Map.of()).with(AnalysisOptions.ANALYSIS, List.of("a.toml")),
                        AnalysisReader.Rooting.AS_WRITTEN,
                        job)
                .model();
        Recipe recipe = new Recipe(model, null);
        state = new ChainState(model, recipe.space(), StartingState.draw(recipe, random));
        patterns = model.partitions().get(0).patterns();
    }

    private int length() {
        MutableTree tree = state.tree;
        int[] sets = new int[tree.nodes()];
        int length = 0;
        for (int pattern = 0; pattern < patterns.count(); pattern++) {
            for (int node : tree.order) {
                int shared = tree.isTip(node)
                        ? patterns.stateSet(pattern, node)
                        : sets[tree.left[node]] & sets[tree.right[node]];
                sets[node] = shared != 0 ? shared : sets[tree.left[node]] | sets[tree.right[node]];
                length += shared != 0 ? 0 : patterns.weight(pattern);
            }
        }
        return length;
    }

    private List<Integer> around(Insertions insertions, int branch, int radius) {
        int[] found = new int[state.tree.nodes()];
        return Arrays.stream(found, 0, insertions.around(branch, radius, found))
                .boxed()
                .toList();
    }

    @Test
    void aCostIsTheChangeInTheTreesLengthAndNearnessIsMutual() {
        Parsimony parsimony = new Parsimony(state.model.partitions(), TIPS);
        for (int subtree = 0; subtree < state.tree.nodes(); subtree++) {
            if (Regraft.isMobile(state, subtree)) {
                Insertions insertions = parsimony.of(state.tree, subtree);
                int sibling = state.tree.sibling(subtree);
                List<Integer> places = new ArrayList<>(around(insertions, sibling, subtree % 2 == 0 ? 3 : TIPS));
                int target = places.get(random.nextInt(1, places.size()));
                assertThat(around(insertions, target, 3).contains(sibling))
                        .isEqualTo(around(insertions, sibling, 3).contains(target));
                if (Regraft.hasRoom(state, subtree, target)) {
                    int expected = length() + insertions.cost(target) - insertions.cost(sibling);
                    Regraft.Lengths.CARRIED.apply(state, subtree, target, random);
                    state.tree.reorder();
                    state.journal.commit();
                    assertThat(length()).isEqualTo(expected);
                }
            }
        }
    }

    private Set<Integer> offered(KnownPlaces places, int subtree) {
        Set<Integer> targets = new TreeSet<>();
        for (int left = 200; left > 0; left--) {
            places.regraft(state, subtree, (now, own, target, any) -> targets.add(target) ? 0 : Move.SKIP, random);
        }
        return targets;
    }

    private void regraft(int subtree, int target) {
        Regraft.Lengths.CARRIED.apply(state, subtree, target, random);
        state.tree.reorder();
        state.journal.commit();
    }

    @Test
    void aTaxonIsOfferedTheFarPlacesThatItHasHadAndEachLeadsBack() {
        int taxon = 7;
        int home = state.tree.sibling(taxon);
        List<Integer> near = around(new Parsimony(state.model.partitions(), TIPS).of(state.tree, taxon), home, 2);
        List<Integer> far = IntStream.range(1, TIPS)
                .filter(tip -> tip != taxon && !near.contains(tip))
                .limit(4)
                .boxed()
                .toList();
        List<Position> trees = new ArrayList<>(List.of(state.position()));
        for (int tip : far.subList(0, 3)) {
            regraft(taxon, tip);
            trees.add(state.position());
        }
        KnownPlaces places = new KnownPlaces(KnownClades.of(state, trees), state.tree.nodes());
        state.moveTo(trees.get(0));
        Set<Integer> targets = offered(places, taxon);
        assertThat(targets).containsAll(far.subList(0, 3)).doesNotContain(far.get(3));
        for (int target : targets) {
            state.moveTo(trees.get(0));
            regraft(taxon, target);
            assertThat(offered(places, taxon)).contains(home);
        }
        regraft(taxon, far.get(3));
        assertThat(offered(places, taxon)).as("from a place that is not known").isEmpty();
    }

    /** The mean length of trees that are equally likely, by a chain whose log ratios are first passed through a function. */
    private MonteCarlo meanLength(Move move, int tries, DoubleUnaryOperator tampering) {
        double[] lengths = new double[600];
        for (int draw = -60; draw < lengths.length; draw++) {
            for (int left = tries; left > 0; left--) {
                state.changes.clear();
                double logRatio = move.apply(state, 0, random);
                if (Double.isFinite(logRatio) && Metropolis.accepts(tampering.applyAsDouble(logRatio), random)) {
                    state.tree.reorder();
                    state.journal.commit();
                } else {
                    state.journal.rollBack(0);
                }
            }
            lengths[Math.max(0, draw)] = length();
        }
        return MonteCarlo.of(lengths);
    }

    @Test
    void guidanceKeepsAllTreesEquallyLikely() {
        TopologyMoves moves = new TopologyMoves(state.model, state.model.partitions());
        Move.AtStop guided = (now, step, own, subtree) -> moves.guided(now, subtree, Regraft.Lengths.CARRIED, own);
        MonteCarlo blind = meanLength((now, step, own) -> TopologyMoves.walk(now, own), 30, ratio -> ratio);
        MonteCarlo kept = meanLength(guided, 200, ratio -> ratio);
        MonteCarlo weakened = meanLength(guided, 40, ratio -> 0.8 * ratio);
        assertThat(Math.abs(kept.mean() - blind.mean()) / Math.hypot(kept.standardError(), blind.standardError()))
                .isLessThan(4);
        assertThat((blind.mean() - weakened.mean()) / Math.hypot(weakened.standardError(), blind.standardError()))
                .isGreaterThan(4);
    }
}
