package org.varve.inference.chain;

import org.varve.inference.moves.KnownClades;
import org.varve.inference.moves.Operator;
import org.varve.inference.state.ChainState;

/**
 * Turns back some proposals of seldom seen clades before their likelihood is computed. See "Choosing a regraft" in docs/methods.md.
 */
final class CladeScreen {
    /** A stricter screen saves little more, and refuses the lucky tries by which a rare clade comes. */
    private static final double POWER = 0.5;

    /** In logs. The frequencies may be wrong, so no move becomes much rarer than it would be without them. */
    private static final double STRICTEST = 1.5;

    private final KnownClades known;
    private final ChainState state;
    private final double[] logFrequency;

    /** It holds until the known clades change, or the state does by other means than a step. */
    CladeScreen(KnownClades known, ChainState state) {
        this.known = known;
        this.state = state;
        logFrequency = new double[] {known.logFrequency(state)};
    }

    /** The log ratio that the move which was just proposed must pass first. That of the way back is its negative. */
    double after(Operator operator) {
        double rise = state.changes.reshaped ? state.journal.replace(logFrequency, 0, known.logFrequency(state)) : 0;
        return operator.role() == Operator.Role.JUMP ? 0 : Math.max(-STRICTEST, Math.min(STRICTEST, POWER * rise));
    }
}
