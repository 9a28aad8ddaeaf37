package org.varve.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.InputException;
import org.varve.api.Source;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;
import org.varve.phylo.Tree;
import org.varve.runs.Providers;
import org.varve.testkit.LocalJob;
import org.varve.testkit.RandomProblems;
import org.varve.text.NexusWriter;

class TreeFormatsTest {
    private static Tree read(String text) {
        return Providers.tree(LocalJob.discovering(Path.of("")), new Source("file", text));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "((A:1,'B b':2):3,C:4);",
                " 3 1\n\n((A: 1, B b: 2.0e0) 97 :3,\n\"C\":4):0;\n// notes\n(junk",
                "Iteration\ttree\r0\t((A:1,B_b:2):3,C:4);\r",
                "[&R] (((A[&rate=1,range={1,2}]:[&x]1,B_b:2):3,(C:1):3))",
                "#NEXUS\nbegin trees; translate 7 C, 1 A, 2 'B b'; tree * 'my tree' [&lnP=-1] = [&R] ((1:1,2:2)[&height=1]:3,7:4); end;",
                "#nexus\nbegin taxa; taxlabels C A B_b; end; begin figtree; set x=\"a;b\"; end; begin trees; tree t=((2:1,3:2):3,1:4);"
            })
    void everySpellingGivesTheSameTree(String text) {
        Tree.Resolution tree = read(text).resolve();
        assertThat(tree.topology().taxa().names().stream().map(Taxa::key)).containsExactly("A", "B_b", "C");
        assertThat(tree.lengths()).containsExactly(1, 2, 4, 3, 0);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "'>.06<.08'|>.06<.08|``",
                ">.06<.08|>.06<.08|``",
                "B(1, 2)|B(1, 2)|``",
                "#1 B{1,2}|#1 B{1,2}|``",
                "[#1 B{1,2}]|``|#1 B{1,2}",
                ":0.1 '>1'|>1|``"
            })
    void keepsCalibrationLabelsWhole(String written, String label, String comment) {
        Tree.Node node = read("((A,B)" + written + ",C);").nodes().get(2);
        assertThat(List.of(node.label(), node.comment())).containsExactly(label, comment);
    }

    @Test
    void namedNodesWithOneChildBecomeWaypoints() {
        Tree tree = read("#NEXUS begin trees; translate 1 A, 2 B, 3 C, 4 F;"
                + "tree STATE_20 = ((((1:1,2:1):2)4[&index=4]:3)Betuleae:4,3:10); end;");
        assertThat(tree.resolve().lengths()).containsExactly(1, 1, 10, 9, 0);
        assertThat(tree.waypoints())
                .containsExactly(
                        new Tree.Waypoint(2, 2, "F", "&index=4", 1), new Tree.Waypoint(2, 5, "Betuleae", "", 1));
        assertThat(tree.origin().state()).isEqualTo(20);
    }

    @Test
    void whatVarveWritesReadsBackEvenAsADeepCaterpillar() {
        RandomGenerator random = new SplittableRandom(1);
        for (int tips : new int[] {2, 3, 17, 20_000}) {
            Topology topology = RandomProblems.topology(tips, tips > 100, random);
            double[] ages = IntStream.range(0, topology.nodes())
                    .mapToDouble(node -> Math.max(0, node - tips + 1))
                    .toArray();
            Tree.Resolution back = read(NexusWriter.header(topology.taxa(), "")
                            + NexusWriter.tree("t", topology, ages, node -> "n=" + node)
                            + NexusWriter.END)
                    .resolve();
            int[] before = topology.preorder(topology.root());
            int[] after = back.topology().preorder(topology.root());
            for (int i = 1; i < before.length; i++) {
                assertThat(back.lengths()[after[i]]).isEqualTo(ages[topology.parent(before[i])] - ages[before[i]]);
                assertThat(before[i] >= tips
                                || back.topology().taxa().name(after[i]).equals("t" + before[i]))
                        .isTrue();
            }
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "((A,B),C;|still open",
                "((A,B),C));|all closed",
                "((A,B),A);|in the tree twice",
                "((A,),C);|a taxon's name",
                "((A:x,B),C);|'x' is not a number",
                "(('A,B),C);|not closed",
                "4 1 ((A,B),C);|header says 4",
                "(A,B);(A,B);|more than one tree",
                "((A,B|cut short",
                "(((A,B))'>1',C);|only one child",
                "#NEXUS begin trees; my run tree a=(A,B); tree b=(A,B); end;|'my' is not the command",
                "#NEXUS begin trees; translate 1 A; tree t=(1,2); end;|No taxon has the number 2"
            })
    void namesTheFault(String text, String message) {
        assertThatThrownBy(() -> read(text)).isInstanceOf(InputException.class).hasMessageContaining(message);
    }
}
