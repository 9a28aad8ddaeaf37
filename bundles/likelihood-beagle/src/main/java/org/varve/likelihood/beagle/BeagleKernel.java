package org.varve.likelihood.beagle;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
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

    private static final int MOST_TIPS_UNSCALED = 256;

    private final SitePatterns patterns;
    private final int components;
    private final int resource;
    private @Nullable BeagleInstance instance;
    private boolean hasOutwardBuffers;
    private boolean scaled;
    private boolean closed;

    BeagleKernel(SitePatterns patterns, int components, int resource) {
        this.resource = resource;
        this.patterns = patterns;
        this.components = components;
    }

    /** An instance with a category for each component of the largest group. */
    private BeagleInstance instanceFor(SiteProcess process, List<Group> groups, boolean outward) {
        if (closed) {
            throw new IllegalStateException("the kernel is closed");
        }
        process.requireShape(patterns, components);
        int categories = groups.stream()
                .mapToInt(group -> group.components().size())
                .max()
                .orElseThrow();
        BeagleInstance held = instance;
        if (held != null && held.categories == categories && (hasOutwardBuffers || !outward)) {
            return held;
        }
        release();
        hasOutwardBuffers |= outward;
        int nodes = 2 * patterns.taxa() - 1;
        int forks = patterns.taxa() - 1 + (hasOutwardBuffers ? nodes + 2 : 0);
        held = new BeagleInstance(resource, patterns, categories, Buffers.of(patterns, forks, nodes + 1, false));
        instance = held;
        return held;
    }

    /** Returns each pattern's log likelihood, given that it follows one of the group's components. */
    private double[] prune(BeagleInstance library, Topology topology, double[] lengths, Group group) {
        library.setModel(group, lengths, topology.root());
        scaled = topology.tips() > MOST_TIPS_UNSCALED;
        double[] logs = prune(library, topology, group);
        if (!scaled && Arrays.stream(logs).anyMatch(log -> log < SAFE_LOG)) {
            scaled = true;
            return prune(library, topology, group);
        }
        return logs;
    }

    private double[] prune(BeagleInstance library, Topology topology, Group group) {
        Operations operations = new Operations();
        for (int node = topology.tips(); node < topology.nodes(); node++) {
            int left = topology.left(node);
            int right = topology.right(node);
            operations.add(
                    library.partialsOf(node), scaled, library.partialsOf(left), left, library.partialsOf(right), right);
        }
        library.run(operations);
        if (scaled) {
            // The first tip's scaler is spare.
            library.addScalers(
                    0,
                    true,
                    IntStream.range(topology.tips(), topology.nodes())
                            .map(library::partialsOf)
                            .toArray());
        }
        return atRoot(library, topology, group.shares(library.categories));
    }

    private double[] atRoot(BeagleInstance library, Topology topology, double[] shares) {
        return library.siteLogs(library.partialsOf(topology.root()), scaled ? 0 : BeagleInstance.NONE, shares);
    }

    private PatternLikelihoods byGroup(
            BeagleInstance library, Topology topology, double[] lengths, SiteProcess process, List<Group> groups) {
        double[][] logs = groups.stream()
                .map(group -> prune(library, topology, lengths, group))
                .toArray(double[][]::new);
        return new PatternLikelihoods(patterns, Group.merged(process, groups), logs);
    }

    @Override
    public double logLikelihood(Topology topology, double[] lengths, SiteProcess process) {
        List<Group> groups = Group.of(process);
        BeagleInstance library = instanceFor(process, groups, false);
        return NativeInstances.using(
                () -> byGroup(library, topology, lengths, process, groups).total());
    }

    @Override
    public PatternLikelihoods byPattern(Topology topology, double[] lengths, SiteProcess process) {
        List<Group> groups = Group.of(process);
        BeagleInstance library = instanceFor(process, groups, false);
        return NativeInstances.using(() -> {
            List<double[]> logs = new ArrayList<>();
            for (Group group : groups) {
                prune(library, topology, lengths, group);
                for (int category = 0; category < group.components().size(); category++) {
                    double[] alone = new double[library.categories];
                    alone[category] = 1;
                    logs.add(atRoot(library, topology, alone));
                }
            }
            return new PatternLikelihoods(patterns, process, logs.toArray(double[][]::new));
        });
    }

    @Override
    public double gradient(Topology topology, double[] lengths, SiteProcess process, double[] gradient) {
        List<Group> groups = Group.of(process);
        BeagleInstance library = instanceFor(process, groups, true);
        return NativeInstances.using(() -> {
            PatternLikelihoods sums = byGroup(library, topology, lengths, process, groups);
            Arrays.fill(gradient, 0);
            // The last group's partials are still there.
            for (int index = groups.size() - 1; index >= 0; index--) {
                int group = index;
                if (group < groups.size() - 1) {
                    prune(library, topology, lengths, groups.get(group));
                }
                double[] weights = IntStream.range(0, patterns.count())
                        .mapToDouble(pattern -> patterns.weight(pattern) * sums.posterior(group, pattern))
                        .toArray();
                new OutwardPass(library, topology, groups.get(group), scaled).addTo(gradient, lengths, weights);
            }
            return sums.total();
        });
    }

    private void release() {
        if (instance != null) {
            instance.close();
            instance = null;
        }
    }

    @Override
    public void close() {
        closed = true;
        release();
    }
}
