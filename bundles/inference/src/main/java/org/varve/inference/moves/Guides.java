package org.varve.inference.moves;

import java.util.List;
import org.varve.inference.likelihood.Expansion;

/**
 * What shapes a model's moves.
 *
 * @param expansions of each clock's likelihood, if the chain runs on them
 * @param typical by which nodes are grouped; unknown unless each node has moves of its own, as where moves are cheap and the nodes fixed
 * @param sketches one for each calibration
 * @param jumps between the peaks that were found
 * @param hasSequences whether the chain computes a likelihood, by which its moves may then be guided
 */
public record Guides(
        List<Expansion> expansions,
        Typical typical,
        List<CalibrationSketch> sketches,
        List<Move> jumps,
        boolean hasSequences,
        Efforts efforts) {
    boolean isByNode() {
        return typical.ages().length > 0;
    }
}
