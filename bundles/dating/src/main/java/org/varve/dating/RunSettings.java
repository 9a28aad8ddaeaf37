package org.varve.dating;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.DatingModel;
import org.varve.api.sampling.Executor;
import org.varve.dating.summary.Draws;
import org.varve.support.Json;
import org.varve.support.Providers;
import org.varve.support.RunOptions;

/**
 * The common options of a run, with their defaults.
 *
 * @param backend null if no likelihood is computed
 * @param deadline a {@link System#nanoTime}
 */
record RunSettings(
        long seed,
        int ess,
        int chains,
        int threads,
        Executor executor,
        @Nullable LikelihoodBackend backend,
        OptionalLong deadline) {
    static final Arguments DEFAULTS = new Arguments(Map.of(
            "ess",
            List.of("200"),
            "chains",
            List.of("2"),
            "backend",
            List.of(Providers.AUTO),
            "executor",
            List.of("local")));

    /** From arguments with the defaults filled in; the time limit runs from {@code start}. */
    static RunSettings of(Arguments arguments, DatingModel model, long start, Job job) {
        String backend = arguments.require(RunOptions.BACKEND);
        if (!backend.equalsIgnoreCase(Providers.AUTO)) {
            Providers.named(job, LikelihoodBackend.class, backend, "likelihood backend");
        }
        return new RunSettings(
                arguments.require(RunOptions.SEED),
                arguments.require(RunOptions.ESS),
                arguments.require(RunOptions.CHAINS),
                RunOptions.threads(arguments),
                RunOptions.executor(arguments, job),
                model.needsBackend()
                        ? Providers.backend(job, backend, model.partitions().get(0))
                        : null,
                arguments.find(RunOptions.MAX_TIME).stream()
                        .mapToLong(limit -> start + TimeUnit.NANOSECONDS.convert(limit))
                        .findFirst());
    }

    boolean isOutOfTime() {
        return deadline.isPresent() && System.nanoTime() - deadline.getAsLong() >= 0;
    }

    Map<String, Object> describe() {
        return Json.object(
                "ess",
                ess,
                "rhat",
                Draws.MOST_RHAT,
                "chains",
                chains,
                "backend",
                backend == null ? "none" : backend.name(),
                "executor",
                executor.name());
    }
}
