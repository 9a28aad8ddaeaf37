package org.varve.inference.trajectories;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A normal likeness of the likelihood of one edge, which is a path of branches. Each has the log length ξ + base, and the edge's log length is taken to be
 * linear in the ξ around their typical values. What that misses would bend the ridge that the sequences leave, so the ξ are then shifted together to make up for it.
 */
final class EdgeTerm {
    private final int[] branches;
    private final double[] typical;
    private final double information;
    private final double peak;

    /** The share of what is missed that the shift makes up. It is the sequences' share of all that holds the edge. */
    private final double straightening;

    /** The entries of each branch with those up to it, and then with the constant. */
    private final int[] places;

    /** The branches' shares of the length at the typical ξ, and at the present ones. */
    private final double[] shares;

    private final double[] presentShares;
    private final double[] shareSlopes;

    /** The likeness is highest where Σ share × ξ is this. */
    private double aim;

    private double aimSlope;

    /**
     * @param typical the ξ of its branches
     * @param peak the likeness's best log length
     * @param stiffness the clock's curvature along a shift of all its ξ
     */
    EdgeTerm(
            int[] branches,
            double[] typical,
            double information,
            double peak,
            double stiffness,
            Whitening form,
            int constant) {
        this.branches = branches;
        this.typical = typical;
        this.information = information;
        this.peak = peak;
        straightening = information / (information + stiffness);
        places = IntStream.range(0, branches.length)
                .flatMap(i -> IntStream.concat(Arrays.stream(branches, 0, i + 1), IntStream.of(constant))
                        .map(other -> form.place(branches[i], other)))
                .toArray();
        shares = new double[branches.length];
        presentShares = new double[branches.length];
        shareSlopes = new double[branches.length];
    }

    /** Turns logs into shares of their sum, and returns the log of that. */
    private static double share(double[] logs) {
        if (logs.length == 1) {
            double only = logs[0];
            logs[0] = 1;
            return only;
        }
        double sum = 0;
        for (int i = 0; i < logs.length; i++) {
            logs[i] = Math.exp(logs[i]);
            sum += logs[i];
        }
        for (int i = 0; i < logs.length; i++) {
            logs[i] /= sum;
        }
        return Math.log(sum);
    }

    /** Adds the likeness's square to a form. */
    void addTo(double[] entries, double[] bases) {
        for (int i = 0; i < branches.length; i++) {
            shares[i] = typical[i] + bases[branches[i]];
        }
        aim = peak - share(shares);
        for (int i = 0; i < branches.length; i++) {
            aim += shares[i] * typical[i];
        }
        for (int i = 0, next = 0; i < branches.length; i++) {
            double weight = information * shares[i];
            for (int j = 0; j <= i; j++) {
                entries[places[next++]] += weight * shares[j];
            }
            entries[places[next++]] -= weight * aim;
        }
    }

    /** Makes the shift or, with the sign -1, takes it back, and returns the edge's log length. The shift does not change itself, so its Jacobian is 1. */
    double straighten(double[] values, double[] bases, int sign) {
        double linear = peak - aim;
        for (int i = 0; i < branches.length; i++) {
            linear += shares[i] * values[branches[i]];
            presentShares[i] = values[branches[i]] + bases[branches[i]];
        }
        double logLength = share(presentShares);
        double shift = sign * straightening * (linear - logLength);
        for (int branch : branches) {
            values[branch] += shift;
        }
        return logLength + shift;
    }

    /** From the derivatives by the log length and by the shifted ξ, to those by the ξ before the shift. */
    void pullBackShift(double lengthSlope, double[] unshifted, double[] valueSlopes, double[] baseSlopes) {
        double linearSlope = lengthSlope;
        for (int branch : branches) {
            linearSlope += valueSlopes[branch];
        }
        linearSlope *= straightening;
        aimSlope = -linearSlope;
        for (int i = 0; i < branches.length; i++) {
            double direct = (lengthSlope - linearSlope) * presentShares[i];
            valueSlopes[branches[i]] += direct + linearSlope * shares[i];
            baseSlopes[branches[i]] = direct;
            shareSlopes[i] = linearSlope * unshifted[branches[i]];
        }
    }

    /** The rest of the way, from the derivatives by the form's entries. */
    void pullBackSquare(double[] entrySlopes, double[] baseSlopes) {
        for (int i = 0, next = 0; i < branches.length; i++) {
            for (int j = 0; j <= i; j++) {
                double slope = information * entrySlopes[places[next++]];
                shareSlopes[i] += slope * shares[j];
                shareSlopes[j] += slope * shares[i];
            }
            double slope = information * entrySlopes[places[next++]];
            shareSlopes[i] -= slope * aim;
            aimSlope -= slope * shares[i];
        }
        double mean = 0;
        for (int i = 0; i < branches.length; i++) {
            shareSlopes[i] += aimSlope * typical[i];
            mean += shares[i] * shareSlopes[i];
        }
        for (int i = 0; i < branches.length; i++) {
            baseSlopes[branches[i]] += shares[i] * (shareSlopes[i] - mean - aimSlope);
        }
    }
}
