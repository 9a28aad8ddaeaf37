package org.varve.phylo;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TopologyTest {
    /** ((A,B)5,(C,(D,E)6)7)8 */
    private static final Topology TREE =
            new Topology(new Taxa(List.of("A", "B", "C", "D", "E")), new int[] {0, 3, 2, 5}, new int[] {1, 4, 6, 7});

    private static BitSet tips(int... members) {
        BitSet set = new BitSet();
        Arrays.stream(members).forEach(set::set);
        return set;
    }

    private static List<String> paths(BitSet present) {
        UnrootedEdges edges = new UnrootedEdges(TREE, present);
        return IntStream.range(0, edges.count())
                .mapToObj(edge -> Arrays.toString(edges.branches(edge)))
                .toList();
    }

    @Test
    void findsAncestorsAndClades() {
        assertThat(TREE.commonAncestor(tips(2, 4))).isEqualTo(7);
        assertThat(TREE.commonAncestor(tips(1, 3))).isEqualTo(8);
        assertThat(TREE.commonAncestor(tips(3))).isEqualTo(3);
        assertThat(TREE.clade(7)).isEqualTo(tips(2, 3, 4));
        assertThat(TREE.preorder(8)).containsExactly(8, 5, 0, 1, 7, 2, 6, 3, 4);
    }

    @Test
    void isEqualToOneWithTheSameForks() {
        assertThat(new Topology(TREE.taxa(), new int[] {0, 3, 2, 5}, new int[] {1, 4, 6, 7}))
                .isEqualTo(TREE)
                .hasSameHashCodeAs(TREE);
        assertThat(new Topology(TREE.taxa(), new int[] {0, 3, 2, 5}, new int[] {4, 1, 6, 7}))
                .isNotEqualTo(TREE);
    }

    @Test
    void theRootsTwoBranchesAreOneEdge() {
        assertThat(paths(tips(0, 1, 2, 3, 4))).containsExactly("[0]", "[1]", "[2]", "[3]", "[4]", "[5, 7]", "[6]");
    }

    @Test
    void missingTaxaJoinAndRemoveBranches() {
        assertThat(paths(tips(0, 2, 3))).containsExactly("[0, 5, 7]", "[2]", "[3, 6]");
        assertThat(paths(tips(2, 3, 4))).containsExactly("[2, 6]", "[3]", "[4]");
        assertThat(paths(tips(3, 4))).containsExactly("[3, 4]");
        assertThat(paths(tips(3))).isEmpty();
    }

    @Test
    void aSpaceIsAnUnderscoreAndAccentsMatchInEitherForm() {
        Taxa taxa = new Taxa(List.of("Emys orbicularis", "Ch\u00e9lonia"));
        assertThat(taxa.indexOf("Emys_orbicularis")).isZero();
        assertThat(taxa.indexOf("Che\u0301lonia")).isEqualTo(1);
        assertThat(taxa.indexOf("emys_orbicularis")).isEqualTo(-1);
    }
}
