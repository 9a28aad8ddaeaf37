package org.varve.inference.trajectories;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.varve.inference.likelihood.Expansion;
import org.varve.inference.likelihood.Histories;
import org.varve.inference.moves.Move;
import org.varve.inference.state.ChainState;

/**
 * Moves all ages, all rates and the clocks' parameters along a Hamiltonian trajectory (Neal 2011). Leapfrog strides keep volume and can be
 * retraced whatever their force is, so the chain's own density judges the end. See "Trajectories" in docs/methods.md.
 */
public final class Trajectory implements Move {
    /** A standard normal variable swings from one side to the other in the time π. */
    private static final double DURATION = 2;

    private static final double SHORTEST_STRIDE = 0.04;

    /** What blurred steps in the tree prior cost is not won back by shorter strides than this. */
    private static final double SHORTEST_OVER_STEPS = 0.15;

    /** How many passes of the local moves do about as much as one that is accepted. */
    public final double worth;

    private final Chart chart;
    private final Metric metric;
    private final double[] position;
    private final double[] momentum;
    private final double[] spare;

    private Trajectory(Chart chart, Metric metric, double worth) {
        this.worth = worth;
        this.chart = chart;
        this.metric = metric;
        position = new double[chart.size];
        momentum = new double[chart.size];
        spare = new double[chart.size];
    }

    /**
     * For lognormal rates on a given tree of living taxa, with an expansion for each clock. It is fitted to a central state, around which the
     * ages have these SDs. Empty if that is far from a peak.
     */
    public static Optional<Trajectory> around(ChainState centre, double[] spreads, List<Expansion> expansions) {
        Chart chart = new Chart(centre, spreads, expansions);
        double[] position = new double[chart.size];
        chart.read(centre, position);
        Arrays.fill(position, chart.leading, chart.size, 0);
        return Metric.at(chart, position)
                .map(metric -> new Trajectory(chart, metric, Prospects.worth(centre, expansions)));
    }

    /** From now on its force is that of the history that was drawn last. The chart stays the surrogate's. */
    public void follow(Histories histories) {
        chart.likelihoods.forEach(likelihood -> likelihood.follow(histories));
    }

    private static int strides(double step) {
        return (int) Math.ceil(DURATION / Math.abs(step));
    }

    /** Whether the tree prior has steps, which a trajectory sees only blurred. */
    public boolean meetsSteps() {
        return chart.hasSteps();
    }

    public double shortestStride() {
        return chart.hasSteps() ? SHORTEST_OVER_STEPS : SHORTEST_STRIDE;
    }

    /** Roughly the nanoseconds of a try with this step, by a fixed rule. */
    public double cost(double step) {
        return (strides(step) + 3) * (chart.cost() + 0.1 * chart.leading * chart.leading);
    }

    @Override
    public double apply(ChainState state, double step, RandomGenerator random) {
        double logJacobian = chart.read(state, position);
        Arrays.setAll(momentum, i -> random.nextGaussian());
        double before = kineticEnergy();
        boolean onChart = Double.isFinite(logJacobian) && kick(step / 2);
        for (int left = strides(step); onChart && left > 0; left--) {
            drift(step);
            onChart = kick(left > 1 ? step : step / 2);
        }
        double logRatio = onChart ? chart.write(position, state) - logJacobian + before - kineticEnergy() : REJECT;
        return Double.isFinite(logRatio) ? logRatio : REJECT;
    }

    private boolean kick(double time) {
        if (!chart.slopeAt(position, spare)) {
            return false;
        }
        metric.toForce(spare);
        advance(momentum, time);
        return true;
    }

    private void drift(double time) {
        System.arraycopy(momentum, 0, spare, 0, spare.length);
        metric.toVelocity(spare);
        advance(position, time);
    }

    private void advance(double[] vector, double time) {
        for (int i = 0; i < vector.length; i++) {
            vector[i] += time * spare[i];
        }
    }

    private double kineticEnergy() {
        double sum = 0;
        for (double part : momentum) {
            sum += part * part;
        }
        return sum / 2;
    }
}
