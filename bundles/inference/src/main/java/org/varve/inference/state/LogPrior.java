package org.varve.inference.state;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.api.model.RateDensity;
import org.varve.phylo.Topology;

/** The prior as cached terms. Each update has a from-scratch twin in {@link #refresh}. */
public final class LogPrior {
    private final ChainState state;
    private final Journal journal;
    private final int[] owners;
    private final Calibration[][] calibrations;
    private final double[] nodeTerms;
    private final double[] coupling = new double[1];
    private final double[] coupledAges;
    private final double[][] rateTerms;
    private final double[] parameterTerms;
    private final double[] jacobianTerms;

    public LogPrior(ChainState state) {
        this.state = state;
        journal = state.journal;
        Topology topology = state.topology;
        Chronology chronology = state.model.chronology();
        int[] ownerOf = chronology.owners();
        owners = IntStream.range(topology.tips(), topology.nodes())
                .filter(node -> ownerOf[node] == node)
                .toArray();
        Map<Integer, List<Calibration>> byNode = chronology.calibrations().stream()
                .collect(Collectors.groupingBy(calibration -> ownerOf[calibration.node()]));
        calibrations = new Calibration[topology.nodes()][];
        Arrays.setAll(calibrations, node -> byNode.getOrDefault(node, List.of()).toArray(Calibration[]::new));
        nodeTerms = new double[topology.nodes()];
        coupledAges = new double[topology.nodes()];
        rateTerms = new double[state.isRelaxed() ? state.logLengths.length : 0][topology.nodes()];
        parameterTerms = new double[state.space.count()];
        jacobianTerms = new double[state.space.count()];
        refresh();
    }

    public void refresh() {
        for (int node : owners) {
            nodeTerms[node] = nodeTerm(node);
        }
        coupling[0] = state.ageDensity().coupling(state.ages);
        System.arraycopy(state.ages, 0, coupledAges, 0, coupledAges.length);
        for (int clock = 0; clock < rateTerms.length; clock++) {
            for (int node = state.topology.tips(); node < state.topology.nodes(); node++) {
                rateTerms[clock][node] = state.rateDensity(clock).logDensity(state.fork(clock, node));
            }
        }
        for (int parameter = 0; parameter < parameterTerms.length; parameter++) {
            parameterTerms[parameter] = state.space.logPrior(parameter, state.values);
            jacobianTerms[parameter] = state.space.logJacobian(parameter, state.values);
        }
    }

    /** Brings the terms in a footprint up to date, and returns the rise in the log prior plus the log Jacobian. */
    public double update(Footprint footprint) {
        double change = 0;
        for (int parameter : footprint.parameters()) {
            change += journal.replace(parameterTerms, parameter, state.space.logPrior(parameter, state.values));
            change += journal.replace(jacobianTerms, parameter, state.space.logJacobian(parameter, state.values));
        }
        for (int node : footprint.agePrior() ? owners : footprint.owners()) {
            change += journal.replace(nodeTerms, node, nodeTerm(node));
            if (change == Double.NEGATIVE_INFINITY) {
                return change;
            }
        }
        if (state.ageDensity().isCoupled() && (footprint.agePrior() || footprint.owners().length > 0)) {
            change += updateCoupling(footprint);
        }
        if (rateTerms.length > 0) {
            for (int clock : footprint.clocks()) {
                RateDensity density = state.rateDensity(clock);
                for (int node : footprint.forks()) {
                    change += journal.replace(rateTerms[clock], node, density.logDensity(state.fork(clock, node)));
                }
            }
        }
        return change;
    }

    private double updateCoupling(Footprint footprint) {
        int[] moved = footprint.owners();
        double after = moved.length == 1 && !footprint.agePrior()
                ? state.ageDensity().couplingAfter(state.ages, moved[0], coupledAges[moved[0]], coupling[0])
                : state.ageDensity().coupling(state.ages);
        for (int node : moved) {
            journal.set(coupledAges, node, state.ages[node]);
        }
        return journal.replace(coupling, 0, after);
    }

    private double nodeTerm(int node) {
        double age = state.ages[node];
        double term = node == state.topology.root()
                ? state.ageDensity().rootTerm(age)
                : state.ageDensity().nodeTerm(age);
        for (Calibration calibration : calibrations[node]) {
            term += calibration.logDensity(age);
        }
        return term;
    }

    /** The log density of the ages, the log rates and the parameters' values. */
    public double total() {
        double total = coupling[0] + sum(nodeTerms) + sum(parameterTerms);
        for (double[] terms : rateTerms) {
            total += sum(terms);
        }
        return total;
    }

    public double logJacobian() {
        return sum(jacobianTerms);
    }

    private static double sum(double[] terms) {
        double sum = 0;
        for (double term : terms) {
            sum += term;
        }
        return sum;
    }
}
