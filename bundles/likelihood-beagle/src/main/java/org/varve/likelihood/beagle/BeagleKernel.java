package org.varve.likelihood.beagle;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.PatternLikelihoods;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/**
 * The likelihood of one partition on BEAGLE, with the whole tree in one call. A mixture's rate matrices go through one
 * instance in turn, so its memory does not grow with them. They and the invariant sites are summed here.
 */
final class BeagleKernel implements LikelihoodKernel {
    /** Above this log likelihood, nothing that matters to a pattern can have underflowed. */
    private static final double SAFE_LOG = -575;

    /** A site of unrelated sequences has about this log likelihood at 256 tips of DNA. Larger trees are rescaled at the first try. */
    private static final double LOWEST_UNSCALED_LOG = -355;

    /** The first tip's scaler is spare. */
    private static final int SUM_OF_SCALERS = 0;

    private final SitePatterns patterns;
    private final int components;
    private final Buffers largest;
    private final Batch.Member member;

    /** That of the latest pruning. */
    private Rescaling rescaling;

    private int scaler = Work.NONE;

    BeagleKernel(SitePatterns patterns, int components, Batches batches) {
        this.patterns = patterns;
        this.components = components;
        int taxa = patterns.taxa();
        Buffers first = new Buffers(taxa, patterns.alphabet().states(), 1, taxa - 1, 2 * taxa - 1, false);
        largest = first.atLeast(Math.min(components, Buffers.MOST_CATEGORIES), taxa - 1 + OutwardPass.forks(taxa));
        member = batches.place(patterns, first, largest);
        rescaling = new Rescaling(largest, false);
    }

    private List<Group> groupsOf(SiteProcess process) {
        process.requireShape(patterns, components);
        return Group.of(process);
    }

    /** Runs calls with a category for each component of the largest group. */
    private <T> T with(List<Group> groups, boolean outward, Supplier<T> calls) {
        int categories = groups.stream()
                .mapToInt(group -> group.components().size())
                .max()
                .orElseThrow();
        return member.with(categories, outward ? largest.forks() : 0, calls);
    }

    /** The work for each pattern's log likelihood, given that it follows one of the group's components. */
    private Work pruning(Topology topology, double[] lengths, Group group, boolean rescales) {
        rescaling =
                new Rescaling(largest, rescales || -topology.tips() * Math.log(largest.states()) < LOWEST_UNSCALED_LOG);
        Work work = new Work();
        work.branches = new Work.Branches(group, Arrays.copyOf(lengths, topology.root()));
        for (int node = topology.tips(); node < topology.nodes(); node++) {
            int left = topology.left(node);
            int right = topology.right(node);
            work.steps.add(rescaling.step(
                    largest.partialsOf(node),
                    largest.partialsOf(left),
                    Work.matrix(left, lengths[left]),
                    largest.partialsOf(right),
                    Work.matrix(right, lengths[right])));
        }
        int[] scalers =
                work.steps.stream().filter(Step::scaled).mapToInt(Step::target).toArray();
        scaler = scalers.length > 0 ? SUM_OF_SCALERS : Work.NONE;
        if (scalers.length > 0) {
            work.sums.add(new Work.Sum(scaler, true, scalers));
        }
        return withRoot(work, topology, group, group.shares());
    }

    private Work withRoot(Work work, Topology topology, Group group, double[] shares) {
        work.root = new Work.Root(
                largest.partialsOf(topology.root()), scaler, group.system().frequencies(), shares);
        return work;
    }

    /** A pruning's results or, if they may have underflowed, those of another that rescales. */
    private double[] safe(double[] logs, Topology topology, double[] lengths, Group group) {
        return rescaling.isWanted() || Arrays.stream(logs).allMatch(log -> log >= SAFE_LOG)
                ? logs
                : member.run(pruning(topology, lengths, group, true));
    }

    private double[] prune(Topology topology, double[] lengths, Group group) {
        return safe(member.run(pruning(topology, lengths, group, false)), topology, lengths, group);
    }

    private PatternLikelihoods byGroup(Topology topology, double[] lengths, SiteProcess process, List<Group> groups) {
        double[][] logs =
                groups.stream().map(group -> prune(topology, lengths, group)).toArray(double[][]::new);
        return new PatternLikelihoods(patterns, Group.merged(process, groups), logs);
    }

    @Override
    public double logLikelihood(Topology topology, double[] lengths, SiteProcess process) {
        List<Group> groups = groupsOf(process);
        return with(groups, false, () -> byGroup(topology, lengths, process, groups))
                .total();
    }

    @Override
    public DoubleSupplier request(Topology topology, double[] lengths, SiteProcess process) {
        List<Group> groups = groupsOf(process);
        if (groups.size() > 1) {
            return LikelihoodKernel.super.request(topology, lengths, process);
        }
        Group group = groups.get(0);
        Supplier<double[]> logs = with(groups, false, () -> member.post(pruning(topology, lengths, group, false)));
        return new Answer(() -> group.total(patterns, process, safe(logs.get(), topology, lengths, group)));
    }

    @Override
    public PatternLikelihoods byPattern(Topology topology, double[] lengths, SiteProcess process) {
        List<Group> groups = groupsOf(process);
        return with(groups, false, () -> {
            List<double[]> logs = new ArrayList<>();
            for (Group group : groups) {
                prune(topology, lengths, group);
                for (int category = 0; category < group.components().size(); category++) {
                    double[] alone = new double[category + 1];
                    alone[category] = 1;
                    logs.add(member.run(withRoot(new Work(), topology, group, alone)));
                }
            }
            return new PatternLikelihoods(patterns, process, logs.toArray(double[][]::new));
        });
    }

    @Override
    public double gradient(Topology topology, double[] lengths, SiteProcess process, double[] gradient) {
        List<Group> groups = groupsOf(process);
        return with(groups, true, () -> {
            PatternLikelihoods sums = byGroup(topology, lengths, process, groups);
            Arrays.fill(gradient, 0);
            // The last group's partials are still there.
            for (int index = groups.size() - 1; index >= 0; index--) {
                int group = index;
                if (group < groups.size() - 1) {
                    prune(topology, lengths, groups.get(group));
                }
                double[] weights = IntStream.range(0, patterns.count())
                        .mapToDouble(pattern -> patterns.weight(pattern) * sums.posterior(group, pattern))
                        .toArray();
                new OutwardPass(member, largest, topology, lengths, groups.get(group), rescaling)
                        .addTo(gradient, weights);
            }
            return sums.total();
        });
    }

    @Override
    public void close() {
        member.close();
    }
}
