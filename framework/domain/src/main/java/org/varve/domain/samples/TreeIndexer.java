package org.varve.domain.samples;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.varve.api.InputException;
import org.varve.phylo.IndexedTree;
import org.varve.phylo.Taxa;
import org.varve.phylo.Tree;
import org.varve.text.Spelling;

/** Numbers the tips of written trees by the taxa of a sample's first tree, and puts MrBayes's lengths in units of time. */
final class TreeIndexer {
    private static final String SAME_TAXA = "Give only trees with the same taxa.";

    final Taxa taxa;

    private final Map<String, Integer> tipOfLabel = new HashMap<>();

    TreeIndexer(Taxa taxa) {
        this.taxa = taxa;
    }

    IndexedTree index(Tree tree) {
        List<Tree.Node> nodes = tree.nodes();
        int tips = 0;
        int[] indices = new int[nodes.size()];
        for (int i = 0; i < indices.length; i++) {
            indices[i] = nodes.get(i).isTip()
                    ? tipOfLabel.computeIfAbsent(nodes.get(i).label(), this::tip)
                    : taxa.size() + i - tips;
            tips += nodes.get(i).isTip() ? 1 : 0;
        }
        if (tips < taxa.size()) {
            Taxa own = tree.taxa();
            throw new InputException(
                    "The tree lacks taxa that the sample's first tree has: "
                            + Spelling.list(taxa.names().stream()
                                    .filter(name -> own.indexOf(name) < 0)
                                    .toList()) + ".",
                    SAME_TAXA);
        }
        double perUnit = TreeAges.lengthPerUnit(tree);
        Optional<double[]> ages = TreeAges.annotated(tree);
        IndexedTree indexed = new IndexedTree(tips, new int[indices.length], new double[indices.length]);
        for (int i = 0; i < indices.length; i++) {
            List<Integer> children = nodes.get(i).children();
            for (int k = 0; k < children.size(); k++) {
                int child = children.get(k);
                indexed.parents()[indices[child]] = indices[i];
                indexed.lengths()[indices[child]] = ages.isPresent()
                        ? ages.get()[i] - ages.get()[child]
                        : nodes.get(child).length() / perUnit;
            }
        }
        indexed.parents()[indexed.root()] = -1;
        return indexed;
    }

    private int tip(String label) {
        if (taxa.indexOf(label) < 0) {
            throw new InputException(
                    "The tree has the taxon " + Spelling.quote(label) + ", which the sample's first tree lacks.",
                    Spelling.nearest(label, taxa.names())
                                    .map(near -> "Did you mean " + Spelling.quote(near) + "? ")
                                    .orElse("")
                            + SAME_TAXA);
        }
        return taxa.indexOf(label);
    }
}
