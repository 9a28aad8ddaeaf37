package org.varve.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.varve.api.InputException;
import org.varve.api.Source;
import org.varve.phylo.Alignment;
import org.varve.phylo.Tree;

class NexmlTest {
    private static final String STUDY = """
            <?xml version="1.0" encoding="ISO-8859-1"?>
            <!-- a <remark> -->
            <nex:nexml xmlns:nex="http://www.nexml.org/2009" xmlns="http://www.nexml.org/2009" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
            <meta property="dc:date" content="2001"/>
            <otus id="o"><otu id="o1" label="Emys &amp; d'Or"><meta property="skos:altLabel" content="x"/></otu>
            <otu id="o2" label="B"/><otu id="C"/></otus>
            <characters otus="o" xsi:type="nex:DnaSeqs"><format><char id="c1"/><char id="c2"/><char id="c3"/>
            <set id="s1" label="gene" char="c1"/><set id="s2" label="gene" char="c3"/></format>
            <matrix><row otu="o2"><seq>AC
            R</seq></row><row otu="o1"><seq>A-T</seq></row></matrix></characters>
            <characters otus="o" xsi:type="nex:StandardSeqs"/>
            <characters otus="o" xsi:type="nex:RnaCells"><format><states><state id="u" symbol="U"/>
            <uncertain_state_set id="y" symbol="Y"><member state="u"/></uncertain_state_set></states>
            <char id="d1" codon="3"/><char id="d2" codon="1"/><char id="d3"/></format>
            <matrix><row otu="C"><cell char="d2" state="y"/><cell char="d1" state="u"/></row></matrix></characters>
            <trees otus="o"><tree xsi:type="nex:FloatTree">
            <node id="n1" otu="o1"/><node id="r"/><node id="n2" otu="o2"/><node id="n3" otu="C"/><node id="i" label="Inner"/>
            <edge source="i" target="n1" length="1e-1"/><edge source="r" target="i" length="2"/>
            <edge source="r" target="n3" length="3"/><edge source="i" target="n2" length="4"/>
            </tree></trees></nex:nexml>
            """;

    private static Tree tree(String text) {
        return new NexmlTreeFormat().read(new Source("f", text), 2).get(0);
    }

    @Test
    void matricesComeAsSequencesOrAsCells() {
        List<String> notices = new ArrayList<>();
        Source source = new Source("f", STUDY);
        assertThat(new NexmlAlignmentFormat().recognises(source)).isTrue();
        List<Alignment> matrices = new NexmlAlignmentFormat().read(source, 9, notices::add);
        assertThat(matrices.get(0).taxa().names()).containsExactly("B", "Emys & d'Or");
        assertThat(matrices.get(0).codes()).isDeepEqualTo(new byte[][] {{1, 2, 5}, {1, 15, 8}});
        assertThat(matrices.get(0).charsets()).hasToString("{gene={0, 2}}");
        assertThat(matrices.get(1).codes()).isDeepEqualTo(new byte[][] {{8, 10, 15}});
        assertThat(matrices.get(1).assumptions().codonPositions()).hasToString("[{1}, {}, {0}]");
        assertThat(notices).singleElement().asString().contains("line 11", "not used", "standard");
    }

    @Test
    void aTreeIsFoundFromItsEdges() {
        Tree tree = tree(STUDY);
        assertThat(tree.nodes()).extracting(Tree.Node::label).containsExactly("Emys & d'Or", "B", "Inner", "C", "");
        assertThat(tree.resolve().lengths()).containsExactly(0.1, 4, 3, 2, 0);
        assertThatThrownBy(() -> tree(STUDY.replace("source=\"r\" target=\"i\"", "source=\"n1\" target=\"i\"")))
                .hasMessageContainingAll("line 16", "one tree");
        assertThatThrownBy(() -> tree(STUDY.replace("target=\"n3\"", "target=\"n2\"")))
                .hasMessageContaining("two parents");
    }

    @Test
    void aFileThatIsCutOrNamesAnotherIsRefused() {
        assertThatThrownBy(() -> tree(STUDY.substring(0, STUDY.length() - 60))).isInstanceOf(InputException.class);
        assertThatThrownBy(() ->
                        tree(STUDY.replace("<!-- a <remark> -->", "<!DOCTYPE x [<!ENTITY e SYSTEM \"other.txt\">]>")
                                .replace("&amp;", "&e;")))
                .isInstanceOf(InputException.class);
    }
}
