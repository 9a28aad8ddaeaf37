package org.varve.testkit;

import org.varve.api.likelihood.Eigensystem;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/** Felsenstein's pruning with no optimisation at all, rescaled at every node: the reference for backends. */
public final class PlainLikelihood {
    private PlainLikelihood() {}

    public static double of(SitePatterns patterns, Topology topology, double[] lengths, SiteProcess process) {
        double[][] terms = terms(patterns, topology, lengths, process);
        double sum = 0;
        for (int pattern = 0; pattern < patterns.count(); pattern++) {
            double log = Math.log(process.invariantProbability(patterns.commonStates(pattern)));
            for (double[] own : terms) {
                double larger = Math.max(log, own[pattern]);
                log = larger + Math.log(Math.exp(log - larger) + Math.exp(own[pattern] - larger));
            }
            sum += patterns.weight(pattern) * log;
        }
        return sum;
    }

    /** By component and then by pattern, the log of the probability that a site follows the one and shows the other. */
    public static double[][] terms(SitePatterns patterns, Topology topology, double[] lengths, SiteProcess process) {
        double[][] terms = new double[process.components().size()][patterns.count()];
        double[][] matrices = new double[topology.root()][process.states() * process.states()];
        for (int index = 0; index < terms.length; index++) {
            SiteProcess.Component component = process.components().get(index);
            for (int pattern = 0; pattern < patterns.count(); pattern++) {
                Eigensystem system = process.system(index, pattern);
                if (pattern == 0 || !process.profiles().isEmpty()) {
                    for (int branch = 0; branch < matrices.length; branch++) {
                        system.transitionMatrix(component.rate() * lengths[branch], matrices[branch]);
                    }
                }
                terms[index][pattern] = Math.log((1 - process.invariant()) * component.weight())
                        + prune(patterns, pattern, topology, matrices, system.frequencies());
            }
        }
        return terms;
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
