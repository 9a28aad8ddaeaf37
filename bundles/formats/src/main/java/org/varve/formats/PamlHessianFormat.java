package org.varve.formats;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.api.format.HessianFormat;
import org.varve.api.likelihood.BranchHessian;
import org.varve.phylo.Taxa;
import org.varve.phylo.Tree;
import org.varve.text.Numbers;

/** The in.BV file that PAML and IQ-TREE write: per locus, a tree, its lengths, the gradient and the Hessian. */
@Component
public final class PamlHessianFormat implements HessianFormat {
    private static final Pattern START = Pattern.compile("\\s*+\\d++\\s++\\(");

    @Override
    public String name() {
        return "in.BV";
    }

    @Override
    public String description() {
        return "Branch lengths with their gradient and Hessian, from PAML or IQ-TREE.";
    }

    @Override
    public List<Citation> citations() {
        return List.of(new Citation("dos Reis and Yang 2011", "Molecular Biology and Evolution 28: 2161–2172"));
    }

    @Override
    public boolean recognises(Source source) {
        return START.matcher(source.text()).lookingAt();
    }

    @Override
    public List<BranchHessian> read(Source source) {
        Tokenizer in = new Tokenizer(source);
        List<BranchHessian> loci = new ArrayList<>();
        while (in.peek() != Tokenizer.END) {
            loci.add(locus(in));
        }
        return loci;
    }

    private static BranchHessian locus(Tokenizer in) {
        Location at = in.here();
        double declared = numbers(in, 1, "the number of taxa")[0];
        Tree tree = NewickParser.parse(in, UnaryOperator.identity(), false);
        Taxa taxa = tree.taxa();
        int branches = tree.nodes().size() - 1;
        if (declared != taxa.size() || branches != 2 * taxa.size() - 3) {
            throw at.error(
                    "The locus does not have an unrooted binary tree of " + Numbers.exact(declared) + " taxa.",
                    "Make the file again with usedata = 3, or with IQ-TREE's --dating mcmctree.");
        }
        in.peek();
        Location lengthsAt = in.here();
        double[] lengths = numbers(in, branches, "a branch length");
        // The tree repeats the lengths, which shows their order. IQ-TREE may list the root's first child last.
        List<Integer> order = IntStream.range(0, 3)
                .mapToObj(first -> preorder(tree, first))
                .filter(nodes -> IntStream.range(0, branches)
                        .allMatch(branch -> lengths[branch] >= 0
                                && Math.abs(lengths[branch]
                                                - tree.nodes()
                                                        .get(nodes.get(branch))
                                                        .length())
                                        <= 2e-6 + 1e-4 * lengths[branch]))
                .findFirst()
                .orElseThrow(() -> lengthsAt.error(
                        "These branch lengths are not those of the tree above, in pre-order.",
                        "Make the file again, without editing its tree."));
        List<BitSet> clades = clades(tree);
        List<BitSet> splits = order.stream().map(clades::get).toList();
        double[] gradient = numbers(in, branches, "a gradient");
        if (!in.word("").equalsIgnoreCase("Hessian")) {
            throw in.here()
                    .error(
                            "The word 'Hessian' does not follow the " + branches + " gradients.",
                            "Make the file again.");
        }
        double[][] hessian = new double[branches][];
        Arrays.setAll(hessian, row -> numbers(in, branches, "an entry of the Hessian"));
        return new BranchHessian(at, taxa, splits, lengths, gradient, hessian);
    }

    private static List<BitSet> clades(Tree tree) {
        List<BitSet> clades = new ArrayList<>();
        int tips = 0;
        for (Tree.Node node : tree.nodes()) {
            BitSet clade = new BitSet();
            if (node.isTip()) {
                clade.set(tips++);
            }
            node.children().forEach(child -> clade.or(clades.get(child)));
            clades.add(clade);
        }
        return clades;
    }

    /** The nodes below the root, starting from one of its children. */
    private static List<Integer> preorder(Tree tree, int first) {
        List<Integer> top =
                new ArrayList<>(tree.nodes().get(tree.nodes().size() - 1).children());
        Collections.rotate(top, -first);
        List<Integer> order = new ArrayList<>();
        Deque<Integer> waiting = new ArrayDeque<>(top);
        while (!waiting.isEmpty()) {
            Tree.Node node = tree.nodes().get(waiting.element());
            order.add(waiting.pop());
            for (int k = node.children().size() - 1; k >= 0; k--) {
                waiting.push(node.children().get(k));
            }
        }
        return order;
    }

    private static double[] numbers(Tokenizer in, int count, String wanted) {
        double[] numbers = new double[count];
        for (int i = 0; i < count; i++) {
            String word = in.word("(", wanted);
            numbers[i] = in.here().blame(() -> Numbers.parse(word));
        }
        return numbers;
    }
}
