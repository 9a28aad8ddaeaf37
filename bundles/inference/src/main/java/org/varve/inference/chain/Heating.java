package org.varve.inference.chain;

import java.util.Collections;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.varve.api.model.Model;
import org.varve.api.sampling.Chain;
import org.varve.inference.likelihood.Likelihood;
import org.varve.inference.state.Metropolis;

/** The powers of a chain's heated companions, how often those move, and their exchanges (Geyer 1991). */
final class Heating {
    private static final int USUAL_PERIOD = 2;

    /** Clades that all mix within so many iterations have no valley between them, and the heated chains then get this effort. */
    private static final double QUICK = 10;

    private static final double EFFORT_IF_QUICK = 0.25;

    /** By level, from the one that is read to the hottest. */
    final double[] powers;

    /** It counts the exchanges, and keeps the heated chains' effort. */
    final Tuner exchanges = Tuner.ofStep();

    Heating(Recipe recipe, double power, int heated) {
        Model model = recipe.model();
        // The log likelihood's SD is about √(d/2), so this step lets about a third of the exchanges through.
        double dimensions = 2.0 * model.tips() * Math.max(1, model.clockCount())
                + recipe.space().coordinateCount();
        powers = IntStream.rangeClosed(0, heated)
                .mapToDouble(level -> power * Math.exp(-2 * level / Math.sqrt(dimensions)))
                .toArray();
    }

    /** The heated chains move once in so many iterations. */
    int period() {
        return (int) Math.round(USUAL_PERIOD / exchanges.effort.now());
    }

    void attendTo(List<Chain.Pace> clades, boolean hasPeaks) {
        boolean quick = !hasPeaks && clades.stream().allMatch(clade -> clade.time() < QUICK);
        exchanges.effort.set(quick ? EFFORT_IF_QUICK : 1, 1);
    }

    /** Even and odd pairs take turns, so that a state crosses the levels without turning back (Syed et al. 2022). */
    void exchange(List<Engine> engines, Likelihood likelihood, long iteration, RandomGenerator random, boolean tuning) {
        // A state that has rested would only bring an earlier draw back.
        if (iteration % period() >= USUAL_PERIOD) {
            return;
        }
        for (int level = powers.length == 2 ? 0 : (int) (iteration % 2); level + 1 < powers.length; level += 2) {
            double gain = likelihood.value(engines.get(level + 1).state) - likelihood.value(engines.get(level).state);
            boolean accepted = Metropolis.accepts((powers[level] - powers[level + 1]) * gain, random);
            exchanges.record(accepted, tuning);
            if (accepted) {
                Collections.swap(engines, level, level + 1);
            }
        }
    }
}
