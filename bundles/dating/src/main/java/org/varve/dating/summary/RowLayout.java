package org.varve.dating.summary;

import java.util.Map;
import org.varve.phylo.Taxa;

/** How a run holds each draw as one row of numbers, and what it writes and watches of them. */
public interface RowLayout {
    int LOG_PRIOR = 0;
    int LOG_LIKELIHOOD = 1;

    int width();

    Taxa taxa();

    /** The columns that a trace has after the likelihood, by name. */
    Map<String, Integer> traced();

    /** Those of them that the stopping rule watches. */
    default Map<String, Integer> watched() {
        return traced();
    }

    /** The verdict on those, with what the rule asks of the topologies. */
    default Draws.Verdict withTopologies(Draws.Verdict verdict, Draws draws) {
        return verdict;
    }

    /** Thinning aims at this many draws per effective one, for the slowest quantity. */
    default double drawsPerEss() {
        return 4;
    }

    /** The draws that a run makes even if fewer would reach its ESS. */
    default int fewestDraws(int thinning) {
        return 0;
    }

    /** A row's tree as a NEXUS command. */
    String treeLine(String name, double[] row);
}
