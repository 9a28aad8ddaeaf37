package org.varve.likelihood.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/** The likelihood of one partition. It plans again whenever it is given another topology. */
final class VectorKernel implements LikelihoodKernel {
    private static final int WIDTH = Lanes.WIDTH;

    /** On larger trees, so many patterns underflow that a pass without scaling is seldom worth trying. */
    private static final int MOST_TIPS_UNSCALED = 256;

    private final SitePatterns patterns;
    private final int categories;
    private @Nullable Workspace workspace;

    VectorKernel(SitePatterns patterns, int categories) {
        this.patterns = patterns;
        this.categories = categories;
    }

    @Override
    public double logLikelihood(Topology topology, double[] lengths, SiteProcess process) {
        return workspace(topology).evaluate(lengths, process, null);
    }

    @Override
    public double gradient(Topology topology, double[] lengths, SiteProcess process, double[] gradient) {
        Arrays.fill(gradient, 0);
        return workspace(topology).evaluate(lengths, process, gradient);
    }

    @Override
    public void close() {
        workspace = null;
    }

    private Workspace workspace(Topology topology) {
        if (workspace == null || !workspace.plan.topology.equals(topology)) {
            workspace = new Workspace(topology);
        }
        return workspace;
    }

    private final class Workspace {
        private final int states = patterns.alphabet().states();
        private final RepeatPlan plan;
        private final Pruning[] passes;
        private final SiteSums sums;
        private final double[][] partials;
        private final int[][] shifts;
        private @Nullable BranchDerivatives derivatives;

        Workspace(Topology topology) {
            // Larger blocks find more repeats; the gradient's buffers grow with the block times the tips.
            int blockSize = Math.max(128, Math.min(8192, (1 << 21) / topology.tips()) / states);
            plan = new RepeatPlan(topology, patterns, blockSize);
            passes = new Pruning[(categories + WIDTH - 1) / WIDTH];
            Arrays.setAll(passes, pass -> new Pruning(plan, patterns.alphabet()));
            int largest = plan.capacities[topology.root()];
            sums = new SiteSums(patterns, categories, largest);
            double[][] slots = new double[Arrays.stream(plan.slots).max().orElseThrow() + 1][largest * states * WIDTH];
            partials = Arrays.stream(plan.slots).mapToObj(slot -> slots[slot]).toArray(double[][]::new);
            shifts = new int[topology.nodes()][];
            Arrays.fill(shifts, new int[largest * WIDTH]);
        }

        double evaluate(double[] lengths, SiteProcess process, double @Nullable [] gradient) {
            for (int pass = 0; pass < passes.length; pass++) {
                passes[pass].update(process, lengths, pass * WIDTH);
            }
            double total = 0;
            for (RepeatPlan.Block block : plan.blocks) {
                double part = plan.topology.tips() > MOST_TIPS_UNSCALED ? Double.NaN : evaluate(block, false, process);
                boolean scaled = Double.isNaN(part);
                total += scaled ? evaluate(block, true, process) : part;
                if (gradient != null) {
                    differentiate(block, scaled, process, gradient);
                }
            }
            return total;
        }

        private double evaluate(RepeatPlan.Block block, boolean scaled, SiteProcess process) {
            for (Pruning pass : passes) {
                pass.run(block, scaled, partials, shifts);
            }
            return sums.logLikelihood(block, passes, scaled, process);
        }

        private void differentiate(RepeatPlan.Block block, boolean scaled, SiteProcess process, double[] gradient) {
            BranchDerivatives reverse = derivatives == null ? new BranchDerivatives(plan, states) : derivatives;
            derivatives = reverse;
            double[] rateMatrix = process.rateMatrix();
            for (int pass = 0; pass < passes.length; pass++) {
                sums.rootAdjoint(
                        block, passes[pass], pass * WIDTH, scaled, process, reverse.prune(block, passes[pass], scaled));
                reverse.addTo(gradient, block, passes[pass], scaled, rateMatrix);
            }
        }
    }
}
