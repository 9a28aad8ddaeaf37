package org.varve.domain;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.random.RandomGenerator;
import org.varve.api.likelihood.Eigensystem;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.Topology;

/** Evolves one site at a time down a tree, substitution by substitution, so that its cost does not grow with a process's components. */
public final class SiteEvolver {
    /** A branch with more expected substitutions than this is crossed in one step, by its transition matrix. */
    private static final double MOST_JUMPS = 200;

    private final Topology topology;
    private final double[] lengths;
    private final SiteProcess process;
    private final double[] weights;
    private final IdentityHashMap<Eigensystem, double[]> rateMatrices = new IdentityHashMap<>();

    /** The lengths are in substitutions per site, by the node below the branch. */
    public SiteEvolver(Topology topology, double[] lengths, SiteProcess process) {
        this.topology = topology;
        this.lengths = lengths;
        this.process = process;
        weights = process.components().stream()
                .mapToDouble(SiteProcess.Component::weight)
                .toArray();
    }

    /** Writes the state of every node. The pattern matters only where each has its own profile. */
    public void evolve(int pattern, byte[] byNode, RandomGenerator random) {
        int states = process.states();
        if (process.invariant() > 0 && random.nextDouble() < process.invariant()) {
            Arrays.fill(byNode, (byte) pick(process.frequencies(), 0, states, -1, random.nextDouble()));
            return;
        }
        int component = pick(weights, 0, weights.length, -1, random.nextDouble());
        Eigensystem system = process.system(component, pattern);
        double rate = process.components().get(component).rate();
        double[] rates = process.profiles().isEmpty()
                ? rateMatrices.computeIfAbsent(system, Eigensystem::rateMatrix)
                : system.rateMatrix();
        byNode[topology.root()] = (byte) pick(system.frequencies(), 0, states, -1, random.nextDouble());
        // An exponential wait has no memory, so what one branch leaves of it serves the next.
        double wait = random.nextExponential();
        for (int node = topology.root() - 1; node >= 0; node--) {
            int state = byNode[topology.parent(node)];
            double left = rate * lengths[node];
            if (left > MOST_JUMPS) {
                double[] matrix = new double[states * states];
                system.transitionMatrix(left, matrix);
                byNode[node] = (byte) pick(matrix, state * states, states, -1, random.nextDouble());
                continue;
            }
            double leaving = -rates[state * (states + 1)];
            while (wait < leaving * left) {
                left -= wait / leaving;
                state = pick(rates, state * states, states, state, leaving * random.nextDouble());
                leaving = -rates[state * (states + 1)];
                wait = random.nextExponential();
            }
            wait -= leaving * left;
            byNode[node] = (byte) state;
        }
    }

    /** The first of some weights, but for one that is skipped, at which their sum passes a point. */
    private static int pick(double[] weights, int first, int count, int skipped, double point) {
        int chosen = 0;
        double rest = point;
        for (int k = 0; k < count && rest >= 0; k++) {
            if (k != skipped && weights[first + k] > 0) {
                chosen = k;
                rest -= weights[first + k];
            }
        }
        return chosen;
    }
}
