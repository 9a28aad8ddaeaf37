package org.varve.api.sampling;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.varve.api.Job;
import org.varve.api.Provider;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.command.Arguments;
import org.varve.api.command.Report;
import org.varve.api.model.Analysis;

/** Runs whole dating analyses, for commands that are made of several. */
public interface DatingRunner extends Provider {
    /**
     * A finished or stopped run.
     *
     * @param ages for each node, its draws from all chains; empty for a tip
     * @param priors the effective priors, if a provider of them is installed
     */
    record Result(
            Path folder,
            Analysis analysis,
            double[][] ages,
            Optional<EffectivePrior.Marginals> priors,
            Report report) {}

    /**
     * Runs {@code date} with these arguments in a folder, or goes on with the run that is there.
     *
     * @param fitFrom the folder of a run on the same sequences, substitution model and clock, whose fit is reused
     */
    Result run(Path folder, Arguments arguments, @Nullable Path fitFrom, Job job);
}
