package org.varve.slurm;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.varve.api.Job;
import org.varve.api.JobStopped;
import org.varve.api.sampling.Executor;
import org.varve.host.Threads;
import org.varve.runs.Folders;
import org.varve.runs.SafeFiles;
import org.varve.text.Spelling;

/**
 * Some tasks as one array job. Each works in its own copy of the run's folder, so that no two processes write one file,
 * and a task that is started again finds its own snapshots there.
 */
final class Batch {
    static final String FOLDER = "slurm";
    static final String RUN = "run";
    static final String KEY = "key";
    static final String DONE = "done";
    static final String STALE = "stale";
    private static final String FAILED = "failed";

    private static final int MOST_STARTS = 20;
    private static final Duration LOOK = Duration.ofMillis(250);
    private static final Duration LONGEST_QUIET = Duration.ofSeconds(30);

    /** A status from 128 up is a signal: the task was pre-empted, timed out or killed, and has not failed. */
    private static final String SCRIPT = """
            #!/bin/sh
            "$1" task "$2/$SLURM_ARRAY_TASK_ID" --threads "${SLURM_CPUS_PER_TASK:-1}"
            status=$?
            if [ "$status" -ne 0 ] && [ "$status" -lt 128 ]; then : >"$2/$SLURM_ARRAY_TASK_ID/failed"; fi
            exit "$status"
            """;

    private final Path run;
    private final Path folder;
    private final List<Executor.Task> tasks;
    private final Slurm slurm;
    private final int[] starts;

    Batch(Path run, List<Executor.Task> tasks) {
        this.run = run;
        this.tasks = tasks;
        folder = run.resolve(FOLDER)
                .resolve(digest(tasks.stream().map(Executor.Task::key).toList()));
        slurm = new Slurm("varve-" + digest(folder), folder);
        starts = new int[tasks.size()];
    }

    private static String digest(Object subject) {
        return UUID.nameUUIDFromBytes(subject.toString().getBytes(StandardCharsets.UTF_8))
                .toString()
                .replace("-", "")
                .substring(0, 16);
    }

    private Path place(int index) {
        return folder.resolve(Integer.toString(index));
    }

    private List<Integer> unfinished() {
        return IntStream.range(0, tasks.size())
                .filter(index -> !Files.exists(place(index).resolve(DONE)))
                .boxed()
                .toList();
    }

    /** Submits what is neither done nor in the queue, until all is done, and adopts the results. False if the time ran out. */
    boolean complete(Path launcher, List<String> siteOptions, BooleanSupplier outOfTime, Job job) {
        long began = System.nanoTime();
        long nextQuery = began;
        boolean answered = true;
        try {
            for (List<Integer> waiting = unfinished(); !waiting.isEmpty(); waiting = unfinished()) {
                if (System.nanoTime() - nextQuery >= 0) {
                    Optional<Set<Integer>> live = slurm.live();
                    answered = live.isPresent();
                    // The queue is read before the markers, so a task that has just ended is not taken for lost.
                    live.ifPresent(queued -> submit(
                            unfinished().stream()
                                    .filter(index -> !queued.contains(index))
                                    .toList(),
                            launcher,
                            siteOptions,
                            job));
                    // The longer the tasks take, the less often the controller is asked.
                    nextQuery = System.nanoTime()
                            + Math.min(
                                    LONGEST_QUIET.toNanos(),
                                    Duration.ofSeconds(2).toNanos() + (System.nanoTime() - began) / 10);
                }
                job.progress(
                        answered
                                ? "On Slurm: " + (tasks.size() - waiting.size()) + " of " + tasks.size()
                                        + " tasks done, in the job " + slurm.jobName()
                                : "Slurm's controller does not answer; waiting for it");
                if (outOfTime.getAsBoolean()) {
                    return false;
                }
                Threads.pause(LOOK);
            }
        } catch (JobStopped e) {
            if (e.why() == JobStopped.Cause.CANCELLED) {
                slurm.cancel();
            }
            throw e;
        }
        for (int index = 0; index < tasks.size(); index++) {
            Path copy = place(index).resolve(RUN);
            // Without its marker, a task whose result is half taken over is started afresh.
            Folders.delete(place(index).resolve(KEY));
            Folders.delete(place(index).resolve(DONE));
            tasks.get(index).adopt().accept(path -> copy.resolve(run.relativize(path)));
        }
        // The logs stay.
        IntStream.range(0, tasks.size()).forEach(index -> Folders.delete(place(index)));
        return true;
    }

    private void submit(List<Integer> indices, Path launcher, List<String> siteOptions, Job job) {
        for (int index : indices) {
            if (Files.exists(place(index).resolve(FAILED)) || starts[index] == MOST_STARTS) {
                Folders.delete(place(index).resolve(FAILED));
                throw new IllegalStateException(
                        "The Slurm task " + Spelling.quote(tasks.get(index).key())
                                + (starts[index] == MOST_STARTS
                                        ? " was stopped " + MOST_STARTS + " times."
                                        : " failed.")
                                + " Its log is " + folder.resolve(index + ".log")
                                + "\n  Nothing is lost. Mend the cause, perhaps with more --time or --mem in --sbatch, and go on with 'varve resume'.");
            }
            if (starts[index]++ > 0) {
                job.notice(
                        Job.Notice.PROGRESS,
                        "The Slurm task " + Spelling.quote(tasks.get(index).key())
                                + " was stopped, and goes on from its snapshot.");
            }
            if (Files.exists(place(index).resolve(STALE))
                    || !Files.exists(place(index).resolve(KEY))) {
                copyRun(index);
            }
        }
        if (!indices.isEmpty()) {
            SafeFiles.replace(folder.resolve("task.sh"), SCRIPT);
            slurm.submit(
                    indices,
                    siteOptions,
                    List.of(folder.resolve("task.sh").toString(), launcher.toString(), folder.toString()));
        }
    }

    /** Files of draws grow in place, and are copied. Every other file is only ever replaced, so a hard link will do. */
    private void copyRun(int index) {
        Folders.delete(place(index));
        for (Path file : Folders.files(run, run.resolve(FOLDER))) {
            String name = String.valueOf(file.getFileName());
            Path copy = place(index).resolve(RUN).resolve(file);
            if (!name.equals("lock") && !name.startsWith(".")) {
                try {
                    Files.createDirectories(requireNonNull(copy.getParent()));
                    if (name.contains("draws") || !link(copy, run.resolve(file))) {
                        Files.copy(run.resolve(file), copy);
                    }
                } catch (IOException e) {
                    throw SafeFiles.failure(copy, e);
                }
            }
        }
        SafeFiles.replace(place(index).resolve(KEY), tasks.get(index).key());
    }

    /** Some cluster file systems have no hard links. */
    private static boolean link(Path link, Path file) {
        try {
            Files.createLink(link, file);
            return true;
        } catch (IOException | UnsupportedOperationException e) {
            return false;
        }
    }
}
