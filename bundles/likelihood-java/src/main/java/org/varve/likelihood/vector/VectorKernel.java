package org.varve.likelihood.vector;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.Parallel;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/** The likelihood of one partition. It plans again whenever it is given another topology. Idle threads take some of its blocks. */
final class VectorKernel implements LikelihoodKernel {
    private static final int WIDTH = Lanes.WIDTH;

    /** On larger trees, so many patterns underflow that a pass without scaling is seldom worth trying. */
    private static final int MOST_TIPS_UNSCALED = 256;

    private final SitePatterns patterns;
    private final int states;
    private final int categories;
    private final int[] commonStates;
    private @Nullable Planned planned;

    VectorKernel(SitePatterns patterns, int categories) {
        this.patterns = patterns;
        this.categories = categories;
        states = patterns.alphabet().states();
        commonStates =
                IntStream.range(0, patterns.count()).map(patterns::commonStates).toArray();
    }

    @Override
    public double logLikelihood(Topology topology, double[] lengths, SiteProcess process) {
        return planFor(topology).evaluate(lengths, process, new double[0]);
    }

    @Override
    public double gradient(Topology topology, double[] lengths, SiteProcess process, double[] gradient) {
        Arrays.fill(gradient, 0);
        return planFor(topology).evaluate(lengths, process, gradient);
    }

    @Override
    public void close() {
        planned = null;
    }

    private Planned planFor(Topology topology) {
        if (planned == null || !planned.plan.topology.equals(topology)) {
            planned = new Planned(new RepeatPlan(topology, patterns));
        }
        return planned;
    }

    /** What all blocks share. */
    private final class Planned {
        private final RepeatPlan plan;
        private final List<Transitions> transitions = new ArrayList<>();
        private final List<TipTables> tips = new ArrayList<>();
        private final Deque<Workspace> idle = new ConcurrentLinkedDeque<>();

        Planned(RepeatPlan plan) {
            this.plan = plan;
            for (int first = 0; first < categories; first += WIDTH) {
                transitions.add(new Transitions(states, plan.topology.nodes()));
                tips.add(new TipTables(plan, patterns.alphabet()));
            }
        }

        /** The gradient is wanted unless it is empty. */
        double evaluate(double[] lengths, SiteProcess process, double[] gradient) {
            for (int pass = 0; pass < tips.size(); pass++) {
                transitions.get(pass).update(process, lengths, pass * WIDTH);
                tips.get(pass).update(transitions.get(pass));
            }
            double[] terms = new double[plan.blocks.size()];
            double[][] gradients = new double[terms.length][gradient.length];
            Parallel.forEach(terms.length, (long) patterns.count() * plan.topology.tips() * states / 4, block -> {
                Workspace workspace = Objects.requireNonNullElseGet(idle.poll(), () -> new Workspace(this));
                terms[block] = workspace.evaluate(plan.blocks.get(block), process, gradients[block]);
                idle.push(workspace);
            });
            double total = 0;
            for (int block = 0; block < terms.length; block++) {
                total += terms[block];
                for (int branch = 0; branch < gradient.length; branch++) {
                    gradient[branch] += gradients[block][branch];
                }
            }
            return total;
        }
    }

    /** The buffers for one block at a time. */
    private final class Workspace {
        private final RepeatPlan plan;
        private final Pruning[] passes;
        private final SiteSums sums;
        private final double[][] partials;
        private final long[][] shifts;
        private @Nullable BranchDerivatives derivatives;

        Workspace(Planned shared) {
            plan = shared.plan;
            passes = new Pruning[shared.tips.size()];
            Arrays.setAll(
                    passes, pass -> new Pruning(plan, states, shared.transitions.get(pass), shared.tips.get(pass)));
            int largest = plan.capacities[plan.topology.root()];
            sums = new SiteSums(patterns, commonStates, categories, largest);
            double[][] slots = new double[Arrays.stream(plan.slots).max().orElseThrow() + 1][largest * states * WIDTH];
            partials = Arrays.stream(plan.slots).mapToObj(slot -> slots[slot]).toArray(double[][]::new);
            shifts = new long[plan.topology.nodes()][];
            Arrays.fill(shifts, new long[largest * WIDTH]);
        }

        double evaluate(RepeatPlan.Block block, SiteProcess process, double[] gradient) {
            double unscaled = plan.topology.tips() > MOST_TIPS_UNSCALED ? Double.NaN : prune(block, false, process);
            boolean scaled = Double.isNaN(unscaled);
            double logLikelihood = scaled ? prune(block, true, process) : unscaled;
            if (gradient.length > 0) {
                differentiate(block, scaled, process, gradient);
            }
            return logLikelihood;
        }

        private double prune(RepeatPlan.Block block, boolean scaled, SiteProcess process) {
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
