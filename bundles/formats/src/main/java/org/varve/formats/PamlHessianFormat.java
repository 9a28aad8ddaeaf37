package org.varve.formats;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.api.format.HessianFormat;
import org.varve.api.likelihood.BranchHessian;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;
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
        return read(source, Optional.empty());
    }

    @Override
    public List<BranchHessian> read(Source source, Topology dated) {
        return read(source, Optional.of(dated));
    }

    private static List<BranchHessian> read(Source source, Optional<Topology> dated) {
        Tokenizer in = new Tokenizer(source);
        List<BranchHessian> loci = new ArrayList<>();
        while (in.peek() != Tokenizer.END) {
            loci.add(locus(in, dated));
        }
        return loci;
    }

    private static BranchHessian locus(Tokenizer in, Optional<Topology> dated) {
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
        List<BitSet> splits = new BranchOrder(tree, lengths)
                .splits(dated)
                .orElseThrow(() -> lengthsAt.error(
                        "These branch lengths are not those of the tree above, in its order or in that of the dated tree.",
                        "Make the file again, without editing its tree."));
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

    private static double[] numbers(Tokenizer in, int count, String wanted) {
        double[] numbers = new double[count];
        for (int i = 0; i < count; i++) {
            String word = in.word("(", wanted);
            numbers[i] = in.here().blame(() -> Numbers.parse(word));
        }
        return numbers;
    }
}
