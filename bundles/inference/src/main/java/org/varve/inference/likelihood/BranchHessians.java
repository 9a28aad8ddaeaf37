package org.varve.inference.likelihood;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.Location;
import org.varve.api.likelihood.BranchHessian;
import org.varve.api.likelihood.HessianFitter;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.Model;
import org.varve.inference.state.ParameterSpace;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;
import org.varve.phylo.UnrootedEdges;

/** The Hessians of MCMCTree's usedata = 3: by the branch lengths, at the peak, with the other parameters held there. */
@Component
public final class BranchHessians implements HessianFitter {
    @Override
    public String name() {
        return "gradient-differences";
    }

    @Override
    public String description() {
        return "The observed Hessian, from differences of the exact gradient.";
    }

    @Override
    public List<BranchHessian> fit(Model model, LikelihoodBackend backend) {
        ParameterSpace space = new ParameterSpace(model.parameters());
        try (ExactLikelihood exact = new ExactLikelihood(model, space, backend)) {
            return IntStream.range(0, model.clockCount())
                    .mapToObj(clock -> fit(model, space, exact, clock))
                    .toList();
        }
    }

    private static BranchHessian fit(Model model, ParameterSpace space, ExactLikelihood exact, int clock) {
        Expansion expansion = new LikelihoodFit(model, space, exact, clock).atExactPeak();
        Topology topology = model.topology();
        UnrootedEdges edges = expansion.axes().edges();
        int[] tips = IntStream.range(0, topology.tips())
                .filter(tip -> edges.edgeOf(tip) >= 0)
                .toArray();
        if (tips.length < 3) {
            throw new InputException(
                    "Locus " + (clock + 1) + " has data for fewer than three taxa, and a Hessian needs three.",
                    "Use usedata = 1.");
        }
        List<BitSet> splits = new ArrayList<>();
        double[] roots = expansion.centre();
        double[] gradient = new double[edges.count()];
        double[][] hessian = new double[edges.count()][edges.count()];
        for (int i = 0; i < gradient.length; i++) {
            BitSet clade = topology.clade(edges.branches(i)[0]);
            splits.add(IntStream.range(0, tips.length)
                    .filter(taxon -> clade.get(tips[taxon]))
                    .collect(BitSet::new, BitSet::set, BitSet::or));
            // The chain rule from u = √b back to b.
            gradient[i] = expansion.slope()[i] / (2 * roots[i]);
            for (int j = 0; j < gradient.length; j++) {
                hessian[i][j] =
                        -(expansion.precision().get(i, j) + (i == j ? 2 * gradient[i] : 0)) / (4 * roots[i] * roots[j]);
            }
        }
        Taxa taxa = new Taxa(Arrays.stream(tips).mapToObj(topology.taxa()::name).toList());
        return new BranchHessian(
                new Location("locus " + (clock + 1), 0), taxa, splits, expansion.lengths(), gradient, hessian);
    }
}
