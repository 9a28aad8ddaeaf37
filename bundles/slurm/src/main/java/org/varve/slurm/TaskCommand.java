package org.varve.slurm;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.command.Resumable;
import org.varve.api.sampling.Executor;
import org.varve.host.Threads;
import org.varve.runs.DerivedJob;
import org.varve.runs.Providers;
import org.varve.runs.RunOptions;
import org.varve.runs.RunRecord;
import org.varve.runs.SafeFiles;

/** One element of an array job: it resumes a copy of the run up to its own task, does that, and ends. */
@Component
public final class TaskCommand implements Command {
    private static final Parameter<String> PLACE = Parameter.operand("DIR", "The task's folder.");

    /** Ends the run at the task, or where it has gone past it. */
    private static final class Reached extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    @Override
    public String name() {
        return "task";
    }

    @Override
    public String description() {
        return "Do one task of a run on a cluster node. --executor slurm starts this itself.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(PLACE, RunOptions.THREADS);
    }

    @Override
    public boolean isServed() {
        return false;
    }

    @Override
    public Report run(Arguments arguments, Job job) {
        Path place = job.directory().resolve(arguments.require(PLACE));
        Path run = place.resolve(Batch.RUN);
        OneTask executor =
                new OneTask(job.inputs().read(place.resolve(Batch.KEY)).text());
        try {
            if (!Files.exists(place.resolve(Batch.DONE))) {
                Resumable command = (Resumable) Providers.named(
                        job,
                        Command.class,
                        String.valueOf(RunRecord.manifest(run).get("command")),
                        "command");
                command.resume(
                        run,
                        arguments.with(RunRecord.STORED_INPUTS, List.of("true")),
                        DerivedJob.using(job, Map.of(Executor.class, executor), job.choices()));
                throw new Reached();
            }
        } catch (Reached e) {
            // A copy is past its task if it was killed between the task's last snapshot and the marker.
            SafeFiles.replace(place.resolve(executor.begun ? Batch.DONE : Batch.STALE), "");
        }
        return new Report(Map.of(), "");
    }

    private static final class OneTask implements Executor {
        private final String key;
        private boolean begun;

        OneTask(String key) {
            this.key = key;
        }

        @Override
        public String name() {
            return "slurm";
        }

        @Override
        public String description() {
            return "Runs one task of a batch.";
        }

        @Override
        public <T> List<T> run(List<Supplier<T>> tasks, int threads) {
            return Threads.run(tasks, threads);
        }

        @Override
        public void delegate(Supplier<List<Task>> tasks, Arguments options, BooleanSupplier outOfTime, Job job) {
            if (begun) {
                return;
            }
            List<Task> all = tasks.get();
            all.stream().filter(task -> task.key().equals(key)).findFirst().ifPresent(task -> {
                begun = true;
                task.work().run();
            });
            if (begun || all.stream().anyMatch(task -> !task.done())) {
                throw new Reached();
            }
        }
    }
}
