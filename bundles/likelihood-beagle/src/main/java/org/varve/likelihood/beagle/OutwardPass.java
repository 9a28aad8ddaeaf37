package org.varve.likelihood.beagle;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/**
 * Branch derivatives without BEAGLE's pre-order calls, which version 3 lacks. For a reversible model, the ordinary
 * update, run outward from the root, gives the partials of everything outside each subtree.
 */
record OutwardPass(
        BeagleInstance instance, Topology topology, SitePatterns patterns, SiteProcess process, boolean scaled) {
    void differentiate(double[] lengths, double[] variable, double[] gradient) {
        int nodes = topology.nodes();
        int states = process.states();
        int categories = process.rates().length;
        int identity = topology.root();
        int shifted = nodes;
        int scratch = 2 * nodes;
        instance.setMatrix(
                identity,
                IntStream.range(0, categories * states * states)
                        .mapToDouble(i -> i % (states * states) % (states + 1) == 0 ? 1 : 0)
                        .toArray());
        double[] ones = new double[categories * states * patterns.count()];
        Arrays.fill(ones, 1);
        instance.setPartials(nodes + topology.root(), ones);

        double[] rateMatrix = process.rateMatrix();
        double bound = 2
                * Arrays.stream(process.rates()).max().orElseThrow()
                * -Arrays.stream(rateMatrix).min().orElseThrow();
        double[] plain = new double[patterns.count()];
        double[] raised = new double[patterns.count()];
        gradient[topology.root()] = 0;
        for (int node = topology.root() - 1; node >= 0; node--) {
            int parent = topology.parent(node);
            int sibling = topology.left(parent) + topology.right(parent) - node;
            // The root's matrix is the identity, and its outward partials are all 1.
            instance.combine(nodes + node, scaled, nodes + parent, parent, sibling, sibling);
            instance.combine(scratch, false, nodes + node, identity, node, node);
            instance.siteLogs(scratch, BeagleInstance.NONE, plain);
            // (I + rQ/bound) P has no negative entry, and gives L + L'/bound on the same scale as L.
            instance.setMatrix(shifted, shiftedMatrices(rateMatrix, lengths[node], bound));
            instance.combine(scratch, false, nodes + node, identity, node, shifted);
            instance.siteLogs(scratch, BeagleInstance.NONE, raised);
            gradient[node] = 0;
            for (int pattern = 0; pattern < plain.length; pattern++) {
                gradient[node] += patterns.weight(pattern)
                        * variable[pattern]
                        * bound
                        * (Math.exp(raised[pattern] - plain[pattern]) - 1);
            }
        }
    }

    private double[] shiftedMatrices(double[] rateMatrix, double length, double bound) {
        int states = process.states();
        double[] transition = new double[states * states];
        double[] matrices = new double[process.rates().length * transition.length];
        for (int category = 0; category < process.rates().length; category++) {
            double rate = process.rates()[category];
            process.transitionMatrix(rate * length, transition);
            for (int entry = 0; entry < transition.length; entry++) {
                double derivative = 0;
                for (int k = 0; k < states; k++) {
                    derivative +=
                            rate * rateMatrix[entry / states * states + k] * transition[k * states + entry % states];
                }
                matrices[category * transition.length + entry] = transition[entry] + derivative / bound;
            }
        }
        return matrices;
    }
}
