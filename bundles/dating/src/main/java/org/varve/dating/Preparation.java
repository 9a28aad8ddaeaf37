package org.varve.dating;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.varve.api.Job;
import org.varve.api.JobStopped;
import org.varve.api.model.Model;
import org.varve.api.sampling.Sampler;
import org.varve.api.sampling.Snapshot;
import org.varve.host.Threads;
import org.varve.runs.Providers;
import org.varve.runs.SnapshotFiles;

/** Has the sampler do the work that a run's chains share, and keeps that in the run's folder. */
record Preparation(Path folder, RunSettings settings, Job job) {
    private static final String FIT = "snapshot/fit.bin";
    private static final String SEARCH = "snapshot/search.bin";

    /** A phase that is this short is finished even when the time is up, so that a small run always has figures to show. */
    static final long GRACE = Duration.ofSeconds(3).toNanos();

    Sampler.Chains of(Model model, @Nullable Path fitFrom) {
        Optional<Snapshot> ownFit = SnapshotFiles.read(folder.resolve(FIT));
        Sampler.Saved earlier = new Sampler.Saved(
                ownFit.or(() -> fitFrom == null ? Optional.empty() : SnapshotFiles.read(fitFrom.resolve(FIT)))
                        .orElse(null),
                SnapshotFiles.read(folder.resolve(SEARCH)).orElse(null));
        long start = System.nanoTime();
        Consumer<Sampler.Saved> keep = unfinished -> {
            if (System.nanoTime() - start > GRACE) {
                write(SEARCH, unfinished.search());
                if (settings.isOutOfTime()) {
                    throw new JobStopped(
                            "NOT CONVERGED: the time ran out in the search for peaks, before any draw.",
                            JobStopped.Cause.OUT_OF_TIME);
                }
            }
        };
        Sampler sampler = Providers.only(job, Sampler.class);
        Sampler.Chains chains = Threads.helped(
                settings.threads(),
                () -> sampler.prepare(model, settings.backend(), settings.seed(), earlier, keep, job::progress));
        // The search goes first: with it alone, a resumed run makes the same fit again.
        Sampler.Saved saved = chains.saved();
        write(SEARCH, saved.search());
        write(FIT, ownFit.isPresent() ? null : saved.fit());
        return chains;
    }

    private void write(String file, @Nullable Snapshot snapshot) {
        if (snapshot != null) {
            SnapshotFiles.write(folder.resolve(file), snapshot);
        }
    }
}
