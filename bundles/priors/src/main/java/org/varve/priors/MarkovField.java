package org.varve.priors;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.varve.api.model.AgeDensity;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.phylo.Topology;

/**
 * A prior with one factor per node, on a grid. One pass up the tree gives its mass, and one down gives every marginal.
 * A subtree of k nodes that is neither calibrated nor wanted sends F^k, where F is the integral of the node term.
 */
final class MarkovField {
    final AgeGrid grid;

    /** The log factors besides the tree prior's, by node; empty where there is none. They may be changed between passes. */
    final double[][] factors;

    private final Topology topology;
    private final int[] wanted;
    private final boolean[] followed;
    private final boolean[] leadsToWanted;
    private final double[][] own;
    private final double[][] up;
    private final double[][] outside;
    private final double[] nodeTerms;
    private final double[] rootTerms;
    private final double[] plain;
    private final double[] work;

    /** Whether the nodes without a calibration count at all; a prior that conditions on the calibrated ones says no. */
    private final boolean countsUncalibrated;

    MarkovField(Chronology chronology, AgeGrid grid, int[] wanted, boolean countsUncalibrated) {
        this.grid = grid;
        this.wanted = wanted;
        this.countsUncalibrated = countsUncalibrated;
        topology = chronology.topology();
        int size = grid.ages.length;
        factors = new double[topology.nodes()][0];
        followed = new boolean[topology.nodes()];
        leadsToWanted = new boolean[topology.nodes()];
        for (Calibration calibration : chronology.calibrations()) {
            double[] earlier = factors[chronology.node(calibration)];
            factors[chronology.node(calibration)] = IntStream.range(0, size)
                    .mapToDouble(
                            i -> calibration.density().logDensity(grid.ages[i]) + (earlier.length > 0 ? earlier[i] : 0))
                    .toArray();
            followed[chronology.node(calibration)] = true;
        }
        Arrays.stream(wanted).forEach(node -> leadsToWanted[node] = true);
        followed[topology.root()] = true;
        for (int node = topology.tips(); node < topology.nodes(); node++) {
            leadsToWanted[node] |= leadsToWanted[topology.left(node)] || leadsToWanted[topology.right(node)];
            followed[node] |= leadsToWanted[node] || followed[topology.left(node)] || followed[topology.right(node)];
        }
        Supplier<double[][]> buffers = () -> IntStream.range(0, topology.nodes())
                .mapToObj(node -> new double[followed[node] ? size : 0])
                .toArray(double[][]::new);
        own = buffers.get();
        up = buffers.get();
        outside = buffers.get();
        nodeTerms = new double[size];
        rootTerms = new double[size];
        plain = new double[size];
        work = new double[size];
    }

    /** The log mass, up to a constant that depends on the topology alone. */
    double passUp(AgeDensity density) {
        for (int i = 0; countsUncalibrated && i < nodeTerms.length; i++) {
            nodeTerms[i] = density.nodeTerm(grid.ages[i]);
            rootTerms[i] = density.rootTerm(grid.ages[i]);
        }
        grid.logIntegrals(nodeTerms, false, plain);
        for (int node = topology.tips(); node < topology.nodes(); node++) {
            if (followed[node]) {
                setLocal(node, own[node]);
                addMessage(topology.left(node), own[node]);
                addMessage(topology.right(node), own[node]);
                integrate(node, own[node], false, up[node]);
            }
        }
        return up[topology.root()][work.length - 1];
    }

    /** A node that does not count passes its messages on as they are. */
    private void integrate(int node, double[] logs, boolean downward, double[] out) {
        if (countsUncalibrated || factors[node].length > 0 || node == topology.root()) {
            grid.logIntegrals(logs, downward, out);
        } else {
            System.arraycopy(logs, 0, out, 0, out.length);
        }
    }

    private void setLocal(int node, double[] target) {
        System.arraycopy(node == topology.root() ? rootTerms : nodeTerms, 0, target, 0, target.length);
        add(factors[node], 1, target);
    }

    private void addMessage(int child, double[] target) {
        if (followed[child]) {
            add(up[child], 1, target);
        } else if (countsUncalibrated && !topology.isTip(child)) {
            add(plain, topology.tipCount(child) - 1, target);
        }
    }

    private static void add(double[] terms, double factor, double[] target) {
        for (int i = 0; i < terms.length; i++) {
            target[i] += factor * terms[i];
        }
    }

    /** After a pass up, adds each wanted node's unnormalised marginal, times e^logWeight, to its row of {@code sums}. */
    void passDown(double logWeight, double[][] sums) {
        for (int node = topology.root() - 1; node >= topology.tips(); node--) {
            if (leadsToWanted[node]) {
                int parent = topology.parent(node);
                setLocal(parent, work);
                add(outside[parent], 1, work);
                addMessage(topology.left(parent) + topology.right(parent) - node, work);
                integrate(parent, work, true, outside[node]);
            }
        }
        for (int k = 0; k < wanted.length; k++) {
            for (int i = 0; i < work.length; i++) {
                double log = own[wanted[k]][i] + outside[wanted[k]][i] + logWeight;
                sums[k][i] += log > -100 ? Math.exp(log) : 0;
            }
        }
    }

    /** The log mass and the wanted nodes' marginal heights, over a lattice of the tree prior's parameters. */
    Mixed over(List<Lattice.Point> lattice, boolean withMarginals, IntConsumer progress) {
        double[][] sums = new double[wanted.length][work.length];
        double reference = Double.NEGATIVE_INFINITY;
        double total = 0;
        for (int done = 0; done < lattice.size(); done++) {
            progress.accept(done);
            Lattice.Point point = lattice.get(done);
            double logMass = passUp(point.density()) + point.logWeight();
            if (logMass > reference) {
                double shrink = Math.exp(reference - logMass);
                total *= shrink;
                Arrays.stream(sums).forEach(row -> Arrays.setAll(row, i -> row[i] * shrink));
                reference = logMass;
            }
            total += logMass == Double.NEGATIVE_INFINITY ? 0 : Math.exp(logMass - reference);
            if (withMarginals && logMass > reference - Lattice.DEPTH - 5) {
                passDown(point.logWeight() - reference, sums);
            }
        }
        return new Mixed(reference + Math.log(total), sums);
    }

    record Mixed(double logMass, double[][] heights) {}
}
