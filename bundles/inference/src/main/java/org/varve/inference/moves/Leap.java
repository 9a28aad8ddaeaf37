package org.varve.inference.moves;

import java.util.List;
import java.util.random.RandomGenerator;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Placement;

/**
 * A scaling that puts one of the calibrated nodes in it at a draw from that calibration's outline. Small steps cannot
 * cross the gap between competing fossils, nor the valley between calibrations that disagree about the time scale. The
 * way back may be another calibration's, so the ratio is that of their mixture. See "Leaps" in docs/methods.md.
 */
record Leap(Scaling scaling, List<CalibrationSketch> sketches) implements Move {
    @Override
    public Move gentle() {
        return scaling;
    }

    @Override
    public double apply(ChainState state, double step, RandomGenerator random) {
        int[] owners = scaling.nodes().pick(state, random);
        Placement placement = state.placement;
        int[] within = new int[sketches.size()];
        double[] logAges = new double[within.length];
        int count = 0;
        for (int owner : owners) {
            if (state.tips.isPinned(owner)) {
                continue;
            }
            int node = owner;
            do {
                for (int k = placement.firstCalibration[node]; k >= 0; k = placement.nextCalibration[k]) {
                    within[count] = k;
                    logAges[count++] = Math.log(state.ages[node]);
                }
                node = placement.nextTied[node];
            } while (node != owner);
        }
        if (count == 0) {
            return SKIP;
        }
        int chosen = random.nextInt(count);
        double logFactor = sketches.get(within[chosen]).draw(random) - logAges[chosen];
        double logJacobian = scaling.scale(state, owners, logFactor);
        double back = 0;
        double forward = 0;
        for (int i = 0; i < count && logJacobian > REJECT; i++) {
            back += sketches.get(within[i]).density(logAges[i]);
            forward += sketches.get(within[i]).density(logAges[i] + logFactor);
        }
        return logJacobian > REJECT ? logJacobian + Math.log(back / forward) : REJECT;
    }
}
