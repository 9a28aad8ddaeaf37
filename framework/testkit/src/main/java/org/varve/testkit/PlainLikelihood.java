package org.varve.testkit;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/** Felsenstein's pruning with no optimisation at all, rescaled at every node: the reference for backends. */
public final class PlainLikelihood {
    private PlainLikelihood() {}

    public static double of(SitePatterns patterns, Topology topology, double[] lengths, SiteProcess process) {
        int states = process.states();
        double[] siteLogs = new double[patterns.count()];
        Arrays.setAll(siteLogs, pattern -> Math.log(process.invariantProbability(patterns.commonStates(pattern))));
        for (double rate : process.rates()) {
            double[][] matrices = new double[topology.root()][states * states];
            for (int branch = 0; branch < matrices.length; branch++) {
                process.transitionMatrix(rate * lengths[branch], matrices[branch]);
            }
            for (int pattern = 0; pattern < siteLogs.length; pattern++) {
                double log = Math.log((1 - process.invariant()) / process.rates().length)
                        + prune(patterns, pattern, topology, matrices, process.frequencies());
                double larger = Math.max(log, siteLogs[pattern]);
                siteLogs[pattern] = larger + Math.log(Math.exp(log - larger) + Math.exp(siteLogs[pattern] - larger));
            }
        }
        return IntStream.range(0, siteLogs.length)
                .mapToDouble(pattern -> patterns.weight(pattern) * siteLogs[pattern])
                .sum();
    }

    private static double prune(
            SitePatterns patterns, int pattern, Topology topology, double[][] matrices, double[] frequencies) {
        int states = frequencies.length;
        double[][] partials = new double[topology.nodes()][states];
        double log = 0;
        for (int node = 0; node < partials.length; node++) {
            double sum = 0;
            for (int i = 0; i < states; i++) {
                partials[node][i] = topology.isTip(node)
                        ? patterns.alphabet().stateSet(patterns.code(pattern, node)) >> i & 1
                        : dot(matrices[topology.left(node)], i * states, partials[topology.left(node)])
                                * dot(matrices[topology.right(node)], i * states, partials[topology.right(node)]);
                sum += partials[node][i];
            }
            for (int i = 0; i < states; i++) {
                partials[node][i] /= sum;
            }
            log += Math.log(sum);
        }
        return log + Math.log(dot(frequencies, 0, partials[topology.root()]));
    }

    private static double dot(double[] row, int first, double[] partial) {
        double sum = 0;
        for (int j = 0; j < partial.length; j++) {
            sum += row[first + j] * partial[j];
        }
        return sum;
    }
}
