package org.varve.inference.moves;

import org.varve.inference.state.ChainState;
import org.varve.inference.state.Footprint;
import org.varve.phylo.Topology;

/** Adds one amount to some coordinates and to some log lengths of one clock: a translation, whose Jacobian is 1. */
record Shift(String name, int[] coordinates, Footprint footprint) implements Move {
    /** One branch's length. */
    static Shift ofBranch(Topology topology, int clock, int branch) {
        return new Shift(
                "branch length",
                Footprint.NONE,
                new Footprint(
                        Footprint.NONE,
                        Footprint.NONE,
                        false,
                        new int[] {clock},
                        Footprint.forksAt(topology, branch),
                        new int[] {branch}));
    }

    /** Coordinates of a parameter that no clock has. */
    static Shift ofParameter(String name, int parameter, int[] coordinates, boolean agePrior) {
        return new Shift(
                name,
                coordinates,
                new Footprint(
                        Footprint.NONE,
                        new int[] {parameter},
                        agePrior,
                        Footprint.NONE,
                        Footprint.NONE,
                        Footprint.NONE));
    }

    /** A clock's parameter, with the lengths as they are. */
    static Shift ofClockParameter(ChainState state, int clock, int parameter) {
        return new Shift(
                state.space.parameter(parameter).name() + ", lengths fixed",
                new int[] {state.space.coordinatesOf(parameter)[clock]},
                new Footprint(
                        Footprint.NONE,
                        new int[] {parameter},
                        false,
                        new int[] {clock},
                        Footprint.allForks(state.topology),
                        Footprint.NONE));
    }

    /** Every length of a clock, and its mean rate too if that is free. */
    static Shift ofAllLengths(ChainState state, int clock, int meanRate) {
        boolean free = state.space.parameter(meanRate).isFree();
        return new Shift(
                "all lengths",
                free ? new int[] {state.space.coordinatesOf(meanRate)[clock]} : Footprint.NONE,
                new Footprint(
                        Footprint.NONE,
                        free ? new int[] {meanRate} : Footprint.NONE,
                        false,
                        new int[] {clock},
                        Footprint.allForks(state.topology),
                        Footprint.allBranches(state.topology)));
    }

    @Override
    public double apply(ChainState state, double step) {
        for (int coordinate : coordinates) {
            state.shift(state.coordinates, coordinate, step);
        }
        for (int branch : footprint.branches()) {
            state.shift(state.logLengths[footprint.clocks()[0]], branch, step);
        }
        return state.updateParameters(footprint) ? 0 : Double.NEGATIVE_INFINITY;
    }
}
