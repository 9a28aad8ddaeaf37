package org.varve.inference.trees;

import java.util.Arrays;
import java.util.random.RandomGenerator;

/** Moves of ages. They leave the lengths alone, unless {@link #keepingRates} follows them. */
final class AgeMoves {
    private final boolean[] chosen;

    AgeMoves(int nodes) {
        chosen = new boolean[nodes];
    }

    /** A step in the log odds of a node's place between its bounds or, for the root, in the log of its gap. */
    static double one(Turn.Proposal proposal) {
        TreeState state = proposal.state;
        int node = proposal.node;
        if (state.isTip(node)) {
            return Turn.SKIP;
        }
        double floor = state.floor(node);
        double rise = state.ages[node] - floor;
        double factor = Math.exp(proposal.step);
        double shrink = node == state.root ? 1 : (rise + state.duration(node)) / (rise * factor + state.duration(node));
        state.ages[node] = floor + rise * factor * shrink;
        state.focus = node;
        return proposal.step + 2 * Math.log(shrink);
    }

    /**
     * Scales a node with its ancestors, or with a random part of its descendants. Where the lengths stay they may choose
     * the part: nodes that short branches join can only move together.
     */
    double group(Turn.Proposal proposal, boolean byLengths) {
        TreeState state = proposal.state;
        RandomGenerator random = proposal.random;
        int top = state.tips + random.nextInt(state.tips - 1);
        Arrays.fill(chosen, false);
        chosen[top] = true;
        int kind = random.nextInt(4);
        double reach = byLengths && kind > 1 ? state.lengths[0][random.nextInt(state.tips)] * random.nextDouble() : 0;
        for (int node = state.parent[top]; kind == 0 && node >= 0; node = state.parent[node]) {
            chosen[node] = true;
        }
        for (int i = chosen.length - 2; kind > 0 && i >= 0; i--) {
            int node = state.order[i];
            if (!state.isTip(node) && chosen[state.parent[node]]) {
                chosen[node] = kind == 1
                        || (byLengths
                                ? state.lengths[0][node] < reach * random.nextExponential()
                                : random.nextDouble() < 0.7);
            }
        }
        double step = Math.scalb(proposal.step, random.nextInt(-1, 2));
        double factor = Math.exp(step);
        int count = 0;
        for (int node = state.tips; node < chosen.length; node++) {
            state.ages[node] *= chosen[node] ? factor : 1;
            count += chosen[node] ? 1 : 0;
        }
        state.focus = top;
        return count * step;
    }

    static double all(Turn.Proposal proposal) {
        double factor = Math.exp(proposal.step);
        for (int node = proposal.state.tips; node < proposal.state.nodes(); node++) {
            proposal.state.ages[node] *= factor;
        }
        return (proposal.state.tips - 1) * proposal.step;
    }

    /** The move, after which each branch's lengths follow its duration. Under a strict clock they do so anyway. */
    static Turn.Move keepingRates(Turn.Move move, boolean relaxed) {
        return !relaxed
                ? move
                : proposal -> {
                    double logRatio = move.apply(proposal);
                    TreeState state = proposal.state;
                    for (int node = 0; node < state.nodes(); node++) {
                        double stretch = node == state.root ? 1 : state.duration(node) / proposal.before.duration(node);
                        if (!(stretch > 0)) {
                            return Turn.REJECT;
                        }
                        if (stretch != 1) {
                            for (double[] lengths : state.lengths) {
                                lengths[node] *= stretch;
                            }
                            logRatio += state.lengths.length * Math.log(stretch);
                        }
                    }
                    return logRatio;
                };
    }
}
