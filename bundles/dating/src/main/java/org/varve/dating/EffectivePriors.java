package org.varve.dating;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.varve.api.Job;
import org.varve.api.JobStopped;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Calibration;
import org.varve.api.model.Model;
import org.varve.dating.summary.NodeAge;
import org.varve.dating.summary.SummaryNodes;
import org.varve.runs.DerivedJob;
import org.varve.runs.Providers;

/** The effective priors beside a run's posterior. They come last, so that the time limit can drop them and lose no draw. */
final class EffectivePriors {
    private EffectivePriors() {}

    /** Empty if the tree has no ages, if no provider is installed, or if the time runs out. */
    static Optional<EffectivePrior.Marginals> of(Model model, SummaryNodes summary, RunSettings settings, Job job) {
        if (!model.isDated() || job.installed(EffectivePrior.class).isEmpty()) {
            return Optional.empty();
        }
        List<Ancestor> nodes = Stream.concat(
                        summary.nodes.stream().map(NodeAge::node),
                        model.calibrations().stream().map(Calibration::ancestor))
                .distinct()
                .toList();
        long start = System.nanoTime();
        JobStopped late = new JobStopped(
                "The time ran out before the effective priors were known. 'varve resume' adds them.",
                JobStopped.Cause.OUT_OF_TIME);
        Job limited = new DerivedJob(
                job,
                job.directory(),
                job.inputs(),
                job::notice,
                status -> {
                    job.progress(status);
                    if (settings.isOutOfTime() && System.nanoTime() - start > Preparation.GRACE) {
                        throw late;
                    }
                },
                Map.of(),
                Optional.empty());
        try {
            return Optional.of(Providers.only(job, EffectivePrior.class)
                    .compute(model, nodes, settings.seed(), settings.priorEss(), limited));
        } catch (JobStopped stopped) {
            if (!stopped.equals(late)) {
                throw stopped;
            }
            job.notice(String.valueOf(late.getMessage()));
            return Optional.empty();
        }
    }
}
