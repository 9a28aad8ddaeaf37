package org.varve.dating;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.varve.api.Job;
import org.varve.api.JobStopped;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Calibration;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.dating.summary.NodeAge;
import org.varve.dating.summary.SummaryNodes;
import org.varve.runs.DerivedJob;
import org.varve.runs.Providers;

/** The effective priors beside a run's posterior. They come last, so that the time limit can drop them and lose no draw. */
final class EffectivePriors {
    /** A quarter of the chains' work is a fifth of the whole. */
    private static final double SHARE = 0.25;
    /** What any run costs besides its chains, such as the start and the report, in the unit of {@link Model#work}. */
    static final double FIXED_WORK = 1.5e9;
    /** The share of the time limit's slack that they may use. The tables and the report need the rest. */
    private static final double SLACK = 0.3;
    /** With more tips, the tables and the report need all of it. */
    private static final int FEW_TIPS = 500;

    private EffectivePriors() {}

    /** Empty if the tree has no ages, if no provider is installed, or if the work or the time runs out. */
    static Optional<EffectivePrior.Marginals> of(
            Path folder, Model model, SummaryNodes summary, long iterations, RunSettings settings, Job job) {
        if (!model.isDated() || job.installed(EffectivePrior.class).isEmpty()) {
            return Optional.empty();
        }
        List<Ancestor> nodes = Stream.concat(
                        summary.nodes.stream()
                                // Beside a tree of living taxa, the other nodes are many and seldom clades.
                                .filter(node ->
                                        node.named() || node.tree() != NodeAge.Tree.ALL || !summary.hasLivingTree())
                                .map(NodeAge::node),
                        model.calibrations().stream().map(Calibration::ancestor))
                .distinct()
                .toList();
        // A run without sequences is made for the sake of its prior.
        double work = model.isPriorOnly()
                ? Double.POSITIVE_INFINITY
                : SHARE * (FIXED_WORK + (double) iterations * iterationWork(model));
        JobStopped late = new JobStopped(
                "The time ran out before the effective priors were known. 'varve resume' adds them.",
                JobStopped.Cause.OUT_OF_TIME);
        Job limited = DerivedJob.checked(job, job::progress, () -> {
            if (settings.deadline().isPastBy(model.tips() > FEW_TIPS ? 0 : SLACK)) {
                throw late;
            }
        });
        try {
            return Providers.only(job, EffectivePrior.class)
                    .compute(
                            model,
                            nodes,
                            settings.seed(),
                            settings.priorEss(),
                            new EffectivePrior.Allowance(work, folder.resolve("snapshot/priors.bin")),
                            limited);
        } catch (JobStopped stopped) {
            if (!stopped.equals(late)) {
                throw stopped;
            }
            job.notice(String.valueOf(late.getMessage()));
            return Optional.empty();
        }
    }

    /** Given Hessians are dense, so each move of a branch reads a whole row. */
    private static double iterationWork(Model model) {
        return model.work()
                + (model.data() instanceof SequenceData.Hessians
                        ? 5 * model.clockCount() * Math.pow(model.topology().nodes(), 2)
                        : 0);
    }
}
