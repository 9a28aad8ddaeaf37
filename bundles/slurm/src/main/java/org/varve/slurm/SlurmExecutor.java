package org.varve.slurm;

import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Job;
import org.varve.api.JobStopped;
import org.varve.api.command.Arguments;
import org.varve.api.sampling.Executor;
import org.varve.host.Threads;
import org.varve.runs.RunOptions;

/** Sends tasks to Slurm. This process only decides what comes next, and sums up. */
@Component
public final class SlurmExecutor implements Executor {
    /** Slurm's default MaxArraySize is 1001. */
    private static final int LARGEST_ARRAY = 1000;

    @Override
    public String name() {
        return "slurm";
    }

    @Override
    public String description() {
        return "Runs chains, stones and rounds as Slurm array jobs.";
    }

    @Override
    public <T> List<T> run(List<Supplier<T>> tasks, int threads) {
        return Threads.run(tasks, threads);
    }

    @Override
    public void delegate(Supplier<List<Task>> tasks, Arguments options, BooleanSupplier outOfTime, Job job) {
        Path launcher = Path.of(
                FrameworkUtil.getBundle(SlurmExecutor.class).getBundleContext().getProperty("varve.home"),
                "bin",
                "varve");
        List<Task> undone = tasks.get().stream().filter(task -> !task.done()).toList();
        for (int first = 0; first < undone.size(); first += LARGEST_ARRAY) {
            if (!new Batch(
                            job.folder().orElseThrow(),
                            undone.subList(first, Math.min(undone.size(), first + LARGEST_ARRAY)))
                    .complete(launcher, options.find(RunOptions.SBATCH).orElse(List.of()), outOfTime, job)) {
                throw new JobStopped(
                        "The time is up. The tasks on Slurm go on, and a resumed job gathers them.",
                        JobStopped.Cause.OUT_OF_TIME);
            }
        }
    }
}
