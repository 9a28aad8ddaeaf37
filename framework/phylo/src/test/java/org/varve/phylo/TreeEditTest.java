package org.varve.phylo;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Holds rooting and pruning to sets of tips, on random trees with polytomies and for every subset of their tips. */
class TreeEditTest {
    private static final int TIPS = 7;
    private static final int ALL = (1 << TIPS) - 1;

    /** Each node's label is its clade as a mask. */
    private static Tree randomTree(SplittableRandom random) {
        List<Tree.Node> nodes = new ArrayList<>();
        List<Integer> open = new ArrayList<>();
        for (int tip = 0; tip < TIPS; tip++) {
            open.add(tip);
            nodes.add(new Tree.Node(List.of(), Integer.toString(1 << tip), 1, "", 1));
        }
        while (open.size() > 1) {
            List<Integer> children = IntStream.range(0, Math.min(open.size(), random.nextInt(2, 5)))
                    .mapToObj(child -> open.remove(random.nextInt(open.size())))
                    .toList();
            int clade = children.stream()
                    .mapToInt(child -> Integer.parseInt(nodes.get(child).label()))
                    .sum();
            open.add(nodes.size());
            nodes.add(new Tree.Node(children, Integer.toString(clade), 1, "", 1));
        }
        return new Tree(nodes, "");
    }

    private static List<Integer> clades(Tree tree) {
        List<Integer> clades = new ArrayList<>();
        tree.nodes()
                .forEach(node -> clades.add(
                        node.isTip()
                                ? Integer.parseInt(node.label())
                                : node.children().stream().mapToInt(clades::get).sum()));
        return clades;
    }

    private static Set<Integer> splits(List<Integer> clades) {
        return new HashSet<>(
                clades.stream().map(clade -> Math.min(clade, ALL ^ clade)).toList());
    }

    private static Predicate<String> in(int mask) {
        return name -> (Integer.parseInt(name) & mask) != 0;
    }

    @Test
    void rootingKeepsEverySplitAndNoLabelMovesToAnotherClade() {
        SplittableRandom random = new SplittableRandom(1);
        for (int trial = 0; trial < 60; trial++) {
            Tree tree = randomTree(random);
            for (int outgroup = 1; outgroup < ALL; outgroup++) {
                int out = outgroup;
                IntPredicate compatible = clade ->
                        (clade & out) == 0 || (clade & ~out) == 0 || (out & ~clade) == 0 || (clade | out) == ALL;
                Optional<TreeEdit> edit = TreeEdit.rootedOn(tree, in(out));
                assertThat(edit.isPresent()).isEqualTo(clades(tree).stream().allMatch(compatible::test));
                edit.ifPresent(done -> {
                    List<Tree.Node> nodes = done.tree().nodes();
                    List<Integer> clades = clades(done.tree());
                    assertThat(nodes.get(nodes.size() - 1).children().stream().map(clades::get))
                            .containsExactlyInAnyOrder(out, ALL ^ out);
                    List<Integer> expected = new ArrayList<>(clades(tree));
                    expected.add(out);
                    assertThat(splits(clades)).isEqualTo(splits(expected));
                    List<String> labels = new ArrayList<>(
                            done.lost().stream().map(Tree.Node::label).toList());
                    for (int node = 0; node < nodes.size(); node++) {
                        assertThat(nodes.get(node).label())
                                .isIn("", clades.get(node).toString());
                        labels.add(nodes.get(node).label());
                    }
                    assertThat(labels)
                            .containsAll(
                                    tree.nodes().stream().map(Tree.Node::label).toList());
                });
            }
        }
    }

    @Test
    void pruningKeepsWhatIsLeftOfEachClade() {
        SplittableRandom random = new SplittableRandom(2);
        for (int trial = 0; trial < 60; trial++) {
            Tree tree = randomTree(random);
            IntStream.range(3, ALL).filter(kept -> Integer.bitCount(kept) > 1).forEach(kept -> {
                TreeEdit edit = TreeEdit.pruned(tree, in(kept));
                assertThat(clades(edit.tree()))
                        .containsExactlyInAnyOrderElementsOf(clades(tree).stream()
                                .map(clade -> clade & kept)
                                .filter(clade -> clade != 0)
                                .distinct()
                                .toList());
                assertThat(edit.lost().size() + edit.tree().nodes().size())
                        .isEqualTo(tree.nodes().size() - TIPS + Integer.bitCount(kept));
            });
        }
    }
}
