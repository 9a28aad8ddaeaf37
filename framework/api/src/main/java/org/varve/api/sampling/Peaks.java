package org.varve.api.sampling;

import java.util.List;

/** The peaks of a posterior that a search found, and between which ordinary moves do not pass. There may be none. */
public interface Peaks {
    int count();

    /** The peak to which a draw is closest. */
    int nearest(Draw draw);

    /** What sets a peak apart from the others, in words. */
    String describe(int peak);

    /** Whether these peaks differ in their topologies, rather than in ages alone. */
    boolean differInTopology();

    /** Whether chains jump between them. If not, each is weighed only as precisely as a clade is. */
    default boolean haveJumps() {
        return true;
    }

    /**
     * Whether a run may leave a peak unvisited and still be right: chains that start there soon leave it, or its density
     * is far below that of the run's draws.
     */
    boolean isNegligibleIfUnvisited(int peak, List<Draw> draws);
}
