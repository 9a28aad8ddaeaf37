package org.varve.inference.trees;

/** Moves of branch lengths. */
final class LengthMoves {
    private LengthMoves() {}

    /** The root has no branch, and an unrooted tree's first tip shares its sibling's. */
    private static boolean isFree(TreeState state, int clock, int node) {
        return node != state.root && state.lengths[clock][node] > 0;
    }

    /** A step in the square root, on which scale sequences say equally much about every branch. */
    static double walk(Turn.Proposal proposal, int clock) {
        double[] lengths = proposal.state.lengths[clock];
        if (!isFree(proposal.state, clock, proposal.node)) {
            return Turn.SKIP;
        }
        double before = Math.sqrt(lengths[proposal.node]);
        double after = Math.abs(before + proposal.step);
        lengths[proposal.node] = after * after;
        proposal.state.focus = proposal.state.parent[proposal.node];
        return Math.log(after / before);
    }

    static double scale(Turn.Proposal proposal, int clock) {
        if (!isFree(proposal.state, clock, proposal.node)) {
            return Turn.SKIP;
        }
        proposal.state.lengths[clock][proposal.node] *= Math.exp(proposal.step);
        proposal.state.focus = proposal.state.parent[proposal.node];
        return proposal.step;
    }

    /** Multiplies all of a clock's lengths, and returns the log Jacobian. */
    static double scaleAll(TreeState state, int clock, double logFactor) {
        double factor = Math.exp(logFactor);
        int count = 0;
        for (int node = 0; node < state.nodes(); node++) {
            if (isFree(state, clock, node)) {
                state.lengths[clock][node] *= factor;
                count++;
            }
        }
        return count * logFactor;
    }

    /** The root's place on its edge, which the likelihood cannot see. */
    static double slideRoot(Turn.Proposal proposal, int clock) {
        TreeState state = proposal.state;
        double[] lengths = state.lengths[clock];
        double left = lengths[state.left[state.root]];
        double right = lengths[state.right[state.root]];
        double factor = Math.exp(proposal.step);
        double shrink = (left + right) / (left * factor + right);
        lengths[state.left[state.root]] *= factor * shrink;
        lengths[state.right[state.root]] *= shrink;
        return proposal.step + 2 * Math.log(shrink);
    }
}
