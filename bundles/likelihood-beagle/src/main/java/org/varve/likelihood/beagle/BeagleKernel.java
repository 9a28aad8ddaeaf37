package org.varve.likelihood.beagle;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/** The likelihood of one partition on BEAGLE. Invariant sites are added here, from its per-pattern results. */
final class BeagleKernel implements LikelihoodKernel {
    /** Above this log likelihood, nothing that matters to a pattern can have underflowed. */
    private static final double SAFE_LOG = -575;

    private static final int MOST_TIPS_UNSCALED = 256;

    private final SitePatterns patterns;
    private final int categories;
    private final int resource;
    private final int[] commonStates;
    private final double[] siteLogs;

    /** For each pattern, the probability that it comes from the variable sites. */
    private final double[] variable;

    private BeagleInstance instance;
    private boolean hasOutwardBuffers;
    private boolean scaled;
    private boolean closed;

    BeagleKernel(SitePatterns patterns, int categories, int resource) {
        this.resource = resource;
        this.patterns = patterns;
        this.categories = categories;
        commonStates =
                IntStream.range(0, patterns.count()).map(patterns::commonStates).toArray();
        siteLogs = new double[patterns.count()];
        variable = new double[patterns.count()];
        instance = new BeagleInstance(resource, patterns, categories, false);
    }

    @Override
    public double logLikelihood(Topology topology, double[] lengths, SiteProcess process) {
        if (closed) {
            throw new IllegalStateException("the kernel is closed");
        }
        return NativeInstances.using(() -> {
            instance.setModel(process, lengths);
            scaled = topology.tips() > MOST_TIPS_UNSCALED;
            prune(topology);
            if (!scaled && Arrays.stream(siteLogs).anyMatch(log -> !(log > SAFE_LOG))) {
                scaled = true;
                prune(topology);
            }
            return sum(process);
        });
    }

    private void prune(Topology topology) {
        for (int node = topology.tips(); node < topology.nodes(); node++) {
            instance.combine(
                    node, scaled, topology.left(node), topology.left(node), topology.right(node), topology.right(node));
        }
        instance.siteLogs(topology.root(), scaled ? instance.accumulateScalers() : BeagleInstance.NONE, siteLogs);
    }

    private double sum(SiteProcess process) {
        double logShare = Math.log1p(-process.invariant());
        double total = 0;
        for (int pattern = 0; pattern < siteLogs.length; pattern++) {
            double log = Double.isNaN(siteLogs[pattern]) ? Double.NEGATIVE_INFINITY : siteLogs[pattern] + logShare;
            double invariant = process.invariantProbability(commonStates[pattern]);
            variable[pattern] = 1;
            if (invariant > 0) {
                double site = Math.exp(log) + invariant;
                variable[pattern] = Math.exp(log) / site;
                log = Math.log(site);
            }
            total += patterns.weight(pattern) * log;
        }
        return total;
    }

    @Override
    public double gradient(Topology topology, double[] lengths, SiteProcess process, double[] gradient) {
        if (!hasOutwardBuffers && !closed) {
            BeagleInstance larger = new BeagleInstance(resource, patterns, categories, true);
            instance.close();
            instance = larger;
            hasOutwardBuffers = true;
        }
        double logLikelihood = logLikelihood(topology, lengths, process);
        return NativeInstances.using(() -> {
            new OutwardPass(instance, topology, patterns, process, scaled).differentiate(lengths, variable, gradient);
            return logLikelihood;
        });
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            instance.close();
        }
    }
}
