package org.varve.dating;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.Model;
import org.varve.api.sampling.Executor;
import org.varve.dating.summary.Verdict;
import org.varve.runs.Deadline;
import org.varve.runs.Providers;
import org.varve.runs.RunOptions;

/**
 * The common options of a run, with their defaults.
 *
 * @param backend null if no likelihood is computed
 *
 */
record RunSettings(
        long seed,
        int ess,
        int chains,
        int threads,
        Executor executor,
        @Nullable LikelihoodBackend backend,
        Deadline deadline,
        Arguments options) {
    static final Arguments DEFAULTS = new Arguments(Map.of(
            "ess",
            List.of(Integer.toString(RunOptions.USUAL_ESS)),
            "chains",
            List.of("2"),
            "backend",
            List.of(Providers.AUTO),
            "executor",
            List.of("local")));

    /** From arguments with the defaults filled in; the time limit runs from {@code start}. */
    static RunSettings of(Arguments arguments, Model model, long start, Job job) {
        String backend = arguments.require(RunOptions.BACKEND);
        if (!backend.equalsIgnoreCase(Providers.AUTO)) {
            Providers.namedBackend(job, backend);
        }
        return new RunSettings(
                arguments.require(RunOptions.SEED),
                arguments.require(RunOptions.ESS),
                arguments.require(RunOptions.CHAINS),
                RunOptions.threads(arguments),
                RunOptions.executor(arguments, job),
                Providers.backend(job, arguments, model),
                new Deadline(arguments, start),
                arguments);
    }

    boolean isOutOfTime() {
        return deadline.isPast();
    }

    String backendName() {
        return backend == null ? "none" : backend.name();
    }

    /** Where the effective priors must be sampled, their ESS is the run's own, within limits. */
    int priorEss() {
        return Math.max(400, Math.min(1000, ess));
    }

    /** The options as run.json has them. */
    record Described(
            int ess,
            double rhat,
            int chains,
            String backend,
            String executor,
            Optional<Integer> heated,
            Optional<Double> splitDifference) {}

    Described describe(Model model) {
        Optional<Model> rugged = Optional.of(model).filter(any -> !model.isSmooth());
        return new Described(
                ess,
                Verdict.MOST_RHAT,
                chains,
                backendName(),
                executor.name(),
                rugged.map(this::heated),
                rugged.map(any -> Verdict.MOST_SPLIT_DIFFERENCE));
    }

    int heated(Model model) {
        return RunOptions.heated(options, model);
    }
}
