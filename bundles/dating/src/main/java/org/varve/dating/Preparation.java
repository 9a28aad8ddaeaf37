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
import org.varve.runs.Providers;
import org.varve.runs.SnapshotFiles;

/** Has the sampler do the work that a run's chains share, and keeps that in the run's folder. */
record Preparation(Path folder, RunSettings settings, Job job) {
    private static final String FIT = "snapshot/fit.bin";
    private static final String SEARCH = "snapshot/search.bin";

    private static final long BETWEEN_SNAPSHOTS = Duration.ofSeconds(3).toNanos();

    /** The latest unfinished work. It is written now and then, and when the job is stopped. */
    private final class Unfinished implements Consumer<Sampler.Saved> {
        private @Nullable Snapshot unwritten;
        private long written = System.nanoTime();

        @Override
        public synchronized void accept(Sampler.Saved work) {
            unwritten = work.search();
            if (System.nanoTime() - written > BETWEEN_SNAPSHOTS) {
                flush();
            }
        }

        synchronized void flush() {
            write(SEARCH, unwritten);
            unwritten = null;
            written = System.nanoTime();
        }
    }

    Sampler.Chains of(Model model, @Nullable Path fitFrom) {
        Optional<Snapshot> ownFit = SnapshotFiles.read(folder.resolve(FIT));
        Sampler.Saved earlier = new Sampler.Saved(
                ownFit.or(() -> fitFrom == null ? Optional.empty() : SnapshotFiles.read(fitFrom.resolve(FIT)))
                        .orElse(null),
                SnapshotFiles.read(folder.resolve(SEARCH)).orElse(null));
        Unfinished unfinished = new Unfinished();
        Sampler.Chains chains;
        try {
            job.progress("Preparing the chains");
            chains = Providers.only(job, Sampler.class)
                    .prepare(model, settings.backend(), settings.seed(), earlier, unfinished, job::progress);
        } catch (JobStopped e) {
            unfinished.flush();
            throw e;
        }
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
