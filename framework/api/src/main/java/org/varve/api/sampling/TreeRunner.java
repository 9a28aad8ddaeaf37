package org.varve.api.sampling;

import java.nio.file.Path;
import java.util.List;
import org.varve.api.Job;
import org.varve.api.Provider;
import org.varve.api.command.Arguments;
import org.varve.api.command.Report;
import org.varve.api.model.TreeAnalysis;

/** Samples a posterior over topologies to the stopping rule, for commands that build on one. */
public interface TreeRunner extends Provider {
    /**
     * A finished or stopped run.
     *
     * @param states where each chain ended
     */
    record Result(List<List<TreeDraw>> chains, List<Snapshot> states, Report report) {}

    /**
     * Runs in a folder that the caller has recorded and locked, or goes on from the snapshots there.
     *
     * @param options the common options, with a seed
     */
    Result run(Path folder, TreeAnalysis analysis, Arguments options, Job job);
}
