package org.varve.report;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.varve.api.InputException;
import org.varve.domain.CladeNames;
import org.varve.phylo.Taxa;
import org.varve.phylo.Tree;
import org.varve.text.NexusWriter;

/** A tree's internal nodes as MCMCTree numbers them: on from the tips, in the order of their opening parentheses. */
final class NodeNumbers {
    private final int[] numbers;
    private final Taxa taxa;
    private final CladeNames names;
    private final Map<BitSet, Integer> byClade = new HashMap<>();

    NodeNumbers(Tree tree) {
        List<Tree.Node> nodes = tree.nodes();
        numbers = new int[nodes.size()];
        taxa = tree.taxa();
        names = new CladeNames(taxa, "the tree");
        BitSet[] clades = new BitSet[nodes.size()];
        int tips = 0;
        for (int node = 0; node < clades.length; node++) {
            clades[node] = new BitSet();
            if (nodes.get(node).isTip()) {
                clades[node].set(tips++);
            } else {
                for (int child : nodes.get(node).children()) {
                    clades[node].or(clades[child]);
                }
            }
            byClade.put(clades[node], node);
        }
        int last = tips;
        for (Deque<Integer> open = new ArrayDeque<>(List.of(nodes.size() - 1)); !open.isEmpty(); ) {
            int node = open.pop();
            List<Integer> children = nodes.get(node).children();
            numbers[node] = children.isEmpty() ? 0 : ++last;
            for (int k = children.size() - 1; k >= 0; k--) {
                open.push(children.get(k));
            }
        }
    }

    /** The index among the tree's nodes of the one that has just the taxa of a table's cell. */
    Optional<Integer> node(String cell) {
        try {
            return Optional.ofNullable(byClade.get(taxa(cell, names, taxa)));
        } catch (InputException e) {
            // The living taxa's tree lacks the fossils that a cell may name.
            return Optional.empty();
        }
    }

    /** A clade's label if it is a name, and otherwise nothing. */
    String name(String clade) {
        return isAfterTips(clade.replaceFirst(" \\(living\\)$", ""), taxa) ? "" : clade;
    }

    /** A node without a name is called after two of its tips, which the tree shows anyway. */
    private static boolean isAfterTips(String clade, Taxa taxa) {
        return IntStream.range(0, clade.length())
                .anyMatch(i -> clade.charAt(i) == '+'
                        && taxa.indexOf(clade.substring(0, i)) >= 0
                        && taxa.indexOf(clade.substring(i + 1)) >= 0);
    }

    /** A name is in quotes only if it has a comma. */
    private static BitSet taxa(String cell, CladeNames names, Taxa all) {
        int[] plain = Arrays.stream(cell.split(",", -1)).mapToInt(all::indexOf).toArray();
        return Arrays.stream(plain).allMatch(taxon -> taxon >= 0)
                ? Arrays.stream(plain).collect(BitSet::new, BitSet::set, BitSet::or)
                : Pattern.compile("'(?:[^']|'')*,(?:[^']|'')*'|[^,]+")
                        .matcher(cell)
                        .results()
                        .map(name -> all.indexOf(name.group()) >= 0 ? NexusWriter.quote(name.group()) : name.group())
                        .map(name -> names.resolve(name, "ages.tsv"))
                        .collect(BitSet::new, BitSet::or, BitSet::or);
    }

    int number(int node) {
        return numbers[node];
    }
}
