package org.varve.likelihood.beagle;

import java.util.Arrays;
import org.varve.phylo.Topology;

/**
 * Branch derivatives without BEAGLE's pre-order calls, which version 3 lacks. For a reversible model, the ordinary
 * update, run outward from the root, gives the partials of everything outside each subtree.
 */
record OutwardPass(BeagleInstance instance, Topology topology, Group group, boolean scaled) {
    /** The partials of all that is outside a node's subtree, at the top of its branch. At the root there is nothing. */
    private int outside(int node) {
        return node == topology.root() ? instance.noData() : instance.partialsOf(topology.nodes() + node);
    }

    /** Adds each pattern's derivatives of its log likelihood, times its weight. */
    void addTo(double[] gradient, double[] lengths, double[] weights) {
        int identity = topology.root();
        int shifted = topology.nodes();
        int plain = instance.partialsOf(2 * topology.nodes());
        int raised = plain + 1;
        instance.setIdentity(identity);
        Operations operations = new Operations();
        for (int node = topology.root() - 1; node >= 0; node--) {
            int parent = topology.parent(node);
            int sibling = topology.left(parent) + topology.right(parent) - node;
            operations.add(outside(node), scaled, outside(parent), parent, instance.partialsOf(sibling), sibling);
        }
        instance.run(operations);

        double[] rateMatrix = group.system().rateMatrix();
        double[] shares = group.shares(instance.categories);
        double bound = 2
                * Arrays.stream(group.rates(instance.categories)).max().orElseThrow()
                * -Arrays.stream(rateMatrix).min().orElseThrow();
        for (int node = 0; node < topology.root() && bound > 0; node++) {
            // (I + rQ/bound) P has no negative entry, and gives L + L'/bound on the same scale as L.
            instance.setMatrix(shifted, shiftedMatrices(rateMatrix, lengths[node], bound));
            instance.run(new Operations()
                    .add(plain, false, outside(node), identity, instance.partialsOf(node), node)
                    .add(raised, false, outside(node), identity, instance.partialsOf(node), shifted));
            double[] before = instance.siteLogs(plain, BeagleInstance.NONE, shares);
            double[] after = instance.siteLogs(raised, BeagleInstance.NONE, shares);
            for (int pattern = 0; pattern < weights.length; pattern++) {
                gradient[node] += weights[pattern] == 0
                        ? 0
                        : weights[pattern] * bound * (Math.exp(after[pattern] - before[pattern]) - 1);
            }
        }
    }

    private double[] shiftedMatrices(double[] rateMatrix, double length, double bound) {
        int states = group.system().states();
        double[] rates = group.rates(instance.categories);
        double[] transition = new double[states * states];
        double[] matrices = new double[rates.length * transition.length];
        for (int category = 0; category < rates.length; category++) {
            double rate = rates[category];
            group.system().transitionMatrix(rate * length, transition);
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
