package org.varve.likelihood.vector;

import java.util.SplittableRandom;

/**
 * Draws one site's history along one branch, given its state i at the top, the partial D at the foot, and that there is a
 * substitution (Hobolth and Stone 2009). With x = μt, k events have the weight e^(-x) x^k/k! ((R^k D)_i - R_ii^k D_i).
 */
final class Bridge {
    /** Beyond this mean, the probability of no event underflows. */
    private static final double LARGEST_PLAIN_MEAN = 600;

    private static final int MOST_STATES = 32;

    /** D, which the caller writes; or, if that is 1 at a single state and else 0, {@link #onlyState}. */
    final double[] foot = new double[MOST_STATES];

    /** Negative where {@link #foot} counts. */
    int onlyState;

    /** Of the last history: its substitutions, and the mean over the branch of the rate of leaving its states. */
    int substitutions;

    double meanLeaving;

    private final double[] sums = new double[MOST_STATES];
    private double[] times = new double[16];

    /** The first place at which rising sums pass a target that is below the last. */
    static int pick(double[] sums, int count, double target) {
        int place = 0;
        for (int i = 0; i < count - 1; i++) {
            place += (int) (Double.doubleToRawLongBits(target - sums[i]) >>> 63) ^ 1;
        }
        return place;
    }

    /**
     * Returns the state at the foot.
     *
     * @param mean x
     * @param none e^(-x)
     * @param weight the sum of the weights
     */
    int cross(JumpChain chain, int top, double mean, double none, double weight, SplittableRandom random) {
        int events = countEvents(chain, top, mean, none, weight * random.nextDouble());
        substitutions = 0;
        meanLeaving = chain.leaving[top];
        if (events == 0) {
            return top;
        }
        int end = onlyState >= 0 ? onlyState : drawEnd(chain.after(top, events), chain.states, random);
        if (events == 1) {
            substitutions = 1;
            meanLeaving += (chain.leaving[end] - chain.leaving[top]) * random.nextDouble();
            return end;
        }
        drawTimes(events, random);
        for (int event = events - 1, state = end; event >= 0; event--) {
            int before = event == 0 ? top : drawBefore(chain, top, event, state, random);
            substitutions += before == state ? 0 : 1;
            meanLeaving += (chain.leaving[state] - chain.leaving[before]) * (1 - times[event]);
            state = before;
        }
        return end;
    }

    /** By inversion. Where rounding leaves the target beyond the sum, the likeliest number is taken. */
    private int countEvents(JumpChain chain, int top, double mean, double none, double target) {
        double poisson = none;
        double logPoisson = -mean;
        double left = target;
        double greatest = 0;
        int likeliest = 0;
        for (int events = 1; events < mean || events < chain.states || poisson > 1e-30; events++) {
            if (mean > LARGEST_PLAIN_MEAN) {
                logPoisson += Math.log(mean / events);
                poisson = Math.exp(logPoisson);
            } else {
                poisson *= mean / events;
            }
            double[] reached = chain.after(top, events);
            double weight = poisson * (onlyState >= 0 ? reached[onlyState] : atFoot(reached, chain.states));
            left -= weight;
            if (left < 0) {
                return events;
            }
            if (weight > greatest) {
                greatest = weight;
                likeliest = events;
            }
        }
        return likeliest;
    }

    private double atFoot(double[] reached, int states) {
        double sum = 0;
        int j = 0;
        do {
            sum += (reached[j] * foot[j] + reached[j + 1] * foot[j + 1])
                    + (reached[j + 2] * foot[j + 2] + reached[j + 3] * foot[j + 3]);
            j += 4;
        } while (j < states);
        return sum;
    }

    /** Draws a state in proportion to the product of its probability and its entry in {@link #foot}. */
    int drawEnd(double[] probabilities, int states, SplittableRandom random) {
        double total = 0;
        for (int j = 0; j < states; j++) {
            total += probabilities[j] * foot[j];
            sums[j] = total;
        }
        return pick(sums, states, random.nextDouble() * total);
    }

    /** Sorted uniform times: by insertion if they are few, and else from exponential gaps. */
    private void drawTimes(int events, SplittableRandom random) {
        times = Workspace.atLeast(times, events);
        if (events > 8) {
            double total = 0;
            for (int event = 0; event < events; event++) {
                total += random.nextExponential();
                times[event] = total;
            }
            total += random.nextExponential();
            for (int event = 0; event < events; event++) {
                times[event] /= total;
            }
            return;
        }
        for (int event = 0; event < events; event++) {
            double time = random.nextDouble();
            int place = event;
            for (; place > 0 && times[place - 1] > time; place--) {
                times[place] = times[place - 1];
            }
            times[place] = time;
        }
    }

    /**
     * The state after so many events, given the next. The way that never leaves the top's state counts only if a
     * substitution follows. The likeliest states, those at either end, are tried first.
     */
    private int drawBefore(JumpChain chain, int top, int events, int next, SplittableRandom random) {
        int states = chain.states;
        double[] later = chain.after(top, events + 1);
        double[] reached = chain.after(top, events);
        double unchanged = substitutions > 0 || next != top ? reached[states] : 0;
        double total = later[next] + (next == top ? unchanged * chain.steps[top][top] : 0);
        double left = random.nextDouble() * total - (reached[top] + unchanged) * chain.steps[top][next];
        int state = top;
        if (left >= 0 && next != top) {
            double weight = reached[next] * chain.steps[next][next];
            state = weight > 0 ? next : top;
            left -= weight;
        }
        for (int other = 0; left >= 0 && other < states; other++) {
            double weight = other == top || other == next ? 0 : reached[other] * chain.steps[other][next];
            state = weight > 0 ? other : state;
            left -= weight;
        }
        return state;
    }
}
