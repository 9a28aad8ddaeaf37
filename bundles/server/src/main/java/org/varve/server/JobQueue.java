package org.varve.server;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.varve.api.command.CommandRunner;
import org.varve.host.Memory;
import org.varve.host.Threads;
import org.varve.runs.Folders;
import org.varve.text.Spelling;

/** The jobs in a data folder, and the threads that run them in the order of their submission. */
final class JobQueue implements AutoCloseable {
    private static final Pattern ID = Pattern.compile("[a-z0-9][a-z0-9_-]{0,63}");

    final List<String> faults = new ArrayList<>();

    private final ServerSettings settings;
    private final CommandRunner runner;
    private final Path folder;
    private final Map<String, ServerJob> jobs = new HashMap<>();
    private final ExecutorService workers;
    private final SharedHeap heap = new SharedHeap();

    JobQueue(ServerSettings settings, CommandRunner runner) throws IOException {
        this.settings = settings;
        this.runner = runner;
        folder = Files.createDirectories(settings.data().resolve("jobs"));
        // Whoever made the data folder, and whatever the umask, only the token opens the way to a job's files.
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
        workers = Executors.newFixedThreadPool(settings.jobs());
        try (Stream<Path> folders = Files.list(folder)) {
            for (Path one : folders.toList()) {
                try {
                    ServerJob.load(one).ifPresent(job -> jobs.put(job.id, job));
                } catch (IOException | RuntimeException e) {
                    faults.add("The job in " + one + " cannot be read, and is left as it is: " + e.getMessage());
                }
            }
        }
        all().stream().filter(job -> job.state() == ServerJob.State.QUEUED).forEach(this::schedule);
    }

    synchronized List<ServerJob> all() {
        return jobs.values().stream()
                .sorted(Comparator.comparingLong(ServerJob::submitted))
                .toList();
    }

    synchronized Optional<ServerJob> lookUp(String id) {
        return Optional.ofNullable(jobs.get(id));
    }

    ServerJob find(String id) {
        return lookUp(id)
                .orElseThrow(() ->
                        new Refusal(HttpServletResponse.SC_NOT_FOUND, "There is no job " + Spelling.quote(id) + "."));
    }

    /** The job with this id, which is made as a draft if it is new. */
    synchronized ServerJob open(String id) {
        if (!ID.matcher(id).matches()) {
            throw new Refusal(
                    HttpServletResponse.SC_BAD_REQUEST,
                    "An id has up to 64 lower-case letters, digits, hyphens and underscores.");
        }
        if (!jobs.containsKey(id)) {
            if (Files.exists(folder.resolve(id).resolve("job.json"))) {
                throw new Refusal(HttpServletResponse.SC_CONFLICT, "A job that this server cannot read has that id.");
            }
            requireRoom();
            Folders.delete(folder.resolve(id));
            jobs.put(id, ServerJob.create(folder.resolve(id)));
        }
        return find(id);
    }

    private void requireRoom() {
        if (jobs.values().stream().filter(job -> !job.state().hasEnded()).count() >= settings.queue()) {
            throw new Refusal(
                    429,
                    "The queue is at its limit of " + settings.queue() + " jobs. Try again later, or delete drafts.");
        }
    }

    /** The same submission again changes nothing, so a client that got no answer can repeat it. */
    ServerJob submit(String id, String name, List<String> words) {
        JobCommand.of(words, runner, settings);
        ServerJob job = open(id);
        synchronized (job) {
            if (job.state() == ServerJob.State.DRAFT) {
                if (!name.isEmpty()) {
                    job.describe(name, job.words());
                }
                job.queue(words);
                schedule(job);
            } else if (!job.words().equals(words)) {
                throw new Refusal(
                        HttpServletResponse.SC_CONFLICT,
                        "The job " + id + " was already submitted, with another command.");
            }
        }
        return job;
    }

    synchronized void resume(ServerJob job) {
        if (job.state().hasEnded() && job.state() != ServerJob.State.DONE) {
            requireRoom();
            job.queue(job.words());
            schedule(job);
        }
    }

    synchronized void delete(ServerJob job) {
        if (job.state() == ServerJob.State.QUEUED || job.state() == ServerJob.State.RUNNING) {
            throw new Refusal(HttpServletResponse.SC_CONFLICT, "The job has not ended. Cancel it first.");
        }
        jobs.remove(job.id);
        job.delete();
    }

    private void schedule(ServerJob job) {
        workers.execute(() -> {
            if (!workers.isShutdown() && job.begin()) {
                job.end(run(job));
            }
        });
    }

    /** The job that runs out of memory need not be the one that took it, so each gets a second try with the heap to itself. */
    private CommandRunner.Outcome run(ServerJob job) {
        Optional<CommandRunner.Outcome> outcome = heap.beside(() -> attempt(job), job::isCancelled);
        if (outcome.filter(first -> first.error().startsWith(Memory.EXHAUSTED)).isPresent()) {
            job.progress("Waiting to go on alone, since the server ran out of memory");
            outcome = heap.alone(() -> attempt(job), job::isCancelled);
        }
        return outcome.orElseGet(() -> failure(CommandRunner.CANCELLED, "The job was cancelled."));
    }

    private CommandRunner.Outcome attempt(ServerJob job) {
        try {
            return runner.run(JobCommand.of(job.words(), runner, settings).line(job.directory()), job);
        } catch (OutOfMemoryError e) {
            return failure(CommandRunner.FAILED, Memory.EXHAUSTED);
        } catch (RuntimeException | Error e) {
            return failure(CommandRunner.FAILED, Objects.toString(e.getMessage(), e.toString()));
        }
    }

    private static CommandRunner.Outcome failure(int status, String error) {
        return new CommandRunner.Outcome(status, "", error, Map.of(), Optional.empty());
    }

    @Override
    public void close() {
        workers.shutdown();
        all().forEach(ServerJob::halt);
        while (!workers.isTerminated()) {
            Threads.pause(Duration.ofMillis(50));
        }
    }
}
