package org.varve.runs;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.varve.api.Job;
import org.varve.api.JobStopped;
import org.varve.api.command.Arguments;
import org.varve.host.Threads;
import org.varve.text.Spelling;

/**
 * Holds one sitting to its {@code --max-time}, whatever it is doing. Work that watches its {@link Deadline} ends in good order.
 * Any other is stopped by its next call of {@link Job#progress} or {@link Job#proceed}. Work that makes no such call in time is
 * left behind until it does: all its files are safe against a kill.
 */
final class TimeLimit {
    /** The shares of the slack at which work is stopped, and at which it is left behind. The rest is for the JVM's end. */
    private static final double STOP = 0.7;

    private static final double LEAVE = 0.8;
    private static final long WATCH_MILLISECONDS = 100;
    private static final long SILENCE = Duration.ofSeconds(2).toNanos();

    /** The job through which the work must speak. */
    final Job job;

    private final Job caller;
    private final long start;
    private final JobStopped late = new JobStopped("The time ran out.", JobStopped.Cause.OUT_OF_TIME);
    private volatile Deadline deadline;
    private volatile String status = "Reading the inputs";
    private volatile long spoke = System.nanoTime();

    TimeLimit(Job caller) {
        this.caller = caller;
        start = caller.waitedSince();
        deadline = new Deadline(new Arguments(Map.of()), start);
        job = DerivedJob.checked(caller, this::show, this::check);
    }

    private void show(String message) {
        check();
        status = message;
        spoke = System.nanoTime();
        caller.progress(message);
    }

    private void check() {
        if (deadline.isPastBy(STOP)) {
            throw late;
        }
    }

    /** Says where the work stood, by what it last said that it was doing. */
    String unmet() {
        return "the time ran out at the step '" + status + "'";
    }

    JobStopped withNothingKept() {
        return new JobStopped(
                "NOT CONVERGED: " + unmet() + ", before there was work to keep. Allow more with --max-time.",
                JobStopped.Cause.OUT_OF_TIME);
    }

    /** The work's result; empty if the time ran out. The options are read again and again, since an input may set the limit. */
    <T> Optional<T> run(Supplier<Arguments> options, Supplier<T> work) {
        FutureTask<T> task = new FutureTask<>(work::get);
        Thread worker = new Thread(task, "varve-sitting");
        worker.setDaemon(true);
        worker.start();
        boolean interrupted = false;
        try {
            while (true) {
                deadline = new Deadline(options.get(), start);
                try {
                    return Optional.of(task.get(WATCH_MILLISECONDS, TimeUnit.MILLISECONDS));
                } catch (TimeoutException e) {
                    if (deadline.isPastBy(LEAVE)) {
                        return Optional.empty();
                    }
                    breakSilence();
                } catch (InterruptedException e) {
                    interrupted = true;
                    worker.interrupt();
                } catch (ExecutionException e) {
                    if (late.equals(e.getCause())) {
                        return Optional.empty();
                    }
                    throw Threads.unchecked(e);
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** A step that says nothing for long is shown with the time that it has taken. */
    private void breakSilence() {
        long silent = System.nanoTime() - spoke;
        try {
            if (silent > SILENCE) {
                caller.progress(status + " (for " + Spelling.time(silent * 1e-9) + ")");
            }
        } catch (JobStopped stopped) {
            // The work gets the same answer at its next call, and saves its state first.
        }
    }
}
