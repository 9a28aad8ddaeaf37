package org.varve.server;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.Inputs;
import org.varve.api.command.CommandRunner;
import org.varve.api.command.Console;
import org.varve.runs.Folders;
import org.varve.runs.SafeFiles;
import org.varve.text.Json;

/** One job and its folder. A client is told that it is queued only once that is on the disk. */
final class ServerJob implements Console {
    static final int FORMAT_VERSION = 1;
    static final String RESULTS = "results";
    private static final String FILE = "job.json";
    private static final String OUTCOME = "outcome.json";
    private static final int MOST_NOTICES = 200;

    /** Where a job is in its life. */
    enum State {
        DRAFT,
        QUEUED,
        RUNNING,
        DONE,
        NOT_CONVERGED,
        CANCELLED,
        FAILED;

        boolean hasEnded() {
            return compareTo(RUNNING) > 0;
        }

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    final String id;
    final Path folder;

    private final Map<String, Object> ending = new LinkedHashMap<>();
    private final Set<String> notices = new LinkedHashSet<>();
    private State state = State.DRAFT;
    private List<String> words = List.of();
    private long submitted = System.currentTimeMillis();
    private String name = "";
    private @Nullable Room room;

    /** When its last sitting began and ended, or 0. */
    private long started;

    private long ended;
    private String progress = "";
    private volatile boolean cancelled;
    private volatile boolean halted;

    private ServerJob(Path folder) {
        this.folder = folder;
        id = String.valueOf(folder.getFileName());
    }

    static ServerJob create(Path folder) {
        ServerJob job = new ServerJob(folder);
        try {
            Files.createDirectories(job.directory());
        } catch (IOException e) {
            throw SafeFiles.failure(folder, e);
        }
        job.save();
        return job;
    }

    /** Empty for a folder that a crash left before its job was made, or while it was deleted. */
    static Optional<ServerJob> load(Path folder) throws IOException {
        if (!Files.exists(folder.resolve(FILE))) {
            return Optional.empty();
        }
        Map<String, Object> saved = Json.read(Files.readString(folder.resolve(FILE)));
        if (!(saved.get("format_version") instanceof Integer version) || version > FORMAT_VERSION) {
            throw new IOException("a newer Varve wrote it");
        }
        ServerJob job = new ServerJob(folder);
        job.restore(saved);
        job.state = job.state == State.RUNNING ? State.QUEUED : job.state;
        return Optional.of(job);
    }

    private void restore(Map<String, Object> saved) {
        Map<String, List<String>> lists = Json.textLists(
                Map.of("words", requireNonNull(saved.get("words")), "notices", requireNonNull(saved.get("notices"))));
        words = requireNonNull(lists.get("words"));
        notices.addAll(requireNonNull(lists.get("notices")));
        submitted = ((Number) requireNonNull(saved.get("submitted"))).longValue();
        name = Objects.toString(saved.get("name"), "");
        started = saved.get("started") instanceof Number time ? time.longValue() : 0;
        ended = saved.get("ended") instanceof Number time ? time.longValue() : 0;
        cancelled = Boolean.TRUE.equals(saved.get("cancelled"));
        state = State.valueOf(String.valueOf(saved.get("state")).toUpperCase(Locale.ROOT));
        Stream.of("exit_status", "error")
                .filter(saved::containsKey)
                .forEach(key -> ending.put(key, requireNonNull(saved.get(key))));
    }

    private void save() {
        SafeFiles.replace(folder.resolve(FILE), Json.write(summary()));
    }

    synchronized Map<String, Object> summary() {
        Map<String, Object> summary = Json.object(
                "format_version",
                FORMAT_VERSION,
                "id",
                id,
                "name",
                name,
                "state",
                state.label(),
                "words",
                words,
                "submitted",
                submitted,
                "started",
                started,
                "ended",
                ended,
                "cancelled",
                cancelled,
                "progress",
                progress,
                "notices",
                List.copyOf(notices));
        summary.putAll(ending);
        return summary;
    }

    /** The summary, with the files and, once it has ended, the command's text and JSON. */
    Map<String, Object> details() throws IOException {
        Map<String, Object> details = summary();
        details.put("files", files().stream().map(Path::toString).toList());
        if (details.containsKey("exit_status") && Files.exists(folder.resolve(OUTCOME))) {
            details.putAll(Json.read(Files.readString(folder.resolve(OUTCOME))));
        }
        return details;
    }

    List<Path> files() {
        return Folders.files(directory()).stream()
                .filter(file -> !String.valueOf(file.getFileName()).startsWith("."))
                .toList();
    }

    synchronized Room room() {
        if (room == null) {
            room = new Room(files().stream().map(directory()::resolve).toList());
        }
        return room;
    }

    /** The files that are no results. */
    List<Path> inputFiles() {
        return files().stream().filter(file -> !file.startsWith(RESULTS)).toList();
    }

    synchronized State state() {
        return state;
    }

    synchronized List<String> words() {
        return words;
    }

    synchronized long submitted() {
        return submitted;
    }

    synchronized String name() {
        return name;
    }

    /** Gives a draft its name, and the words that it would be submitted with. */
    synchronized void describe(String title, List<String> commandLine) {
        name = title;
        words = commandLine;
        save();
    }

    /** A job that cannot be saved stays as it was. */
    synchronized void queue(List<String> commandLine) {
        Map<String, Object> before = summary();
        words = commandLine;
        submitted = System.currentTimeMillis();
        cancelled = false;
        ending.clear();
        try {
            enter(State.QUEUED);
        } catch (UncheckedIOException e) {
            restore(before);
            throw e;
        }
        Folders.delete(folder.resolve(OUTCOME));
    }

    /** False if the job was cancelled while it waited, or cannot be saved. */
    synchronized boolean begin() {
        if (state != State.QUEUED) {
            return false;
        }
        failIfUnsaved(() -> enter(cancelled ? State.CANCELLED : State.RUNNING));
        return state == State.RUNNING;
    }

    synchronized void end(CommandRunner.Outcome outcome) {
        if (outcome.status() == CommandRunner.CANCELLED && !cancelled) {
            // The server is going down, and the job goes on when it is back.
            return;
        }
        failIfUnsaved(() -> {
            SafeFiles.replace(
                    folder.resolve(OUTCOME),
                    Json.write(Json.object("text", outcome.output(), "result", outcome.data())));
            ending.putAll(Json.object("exit_status", outcome.status(), "error", outcome.error()));
            enter(
                    switch (outcome.status()) {
                        case CommandRunner.DONE -> State.DONE;
                        case CommandRunner.NOT_CONVERGED -> State.NOT_CONVERGED;
                        case CommandRunner.CANCELLED -> State.CANCELLED;
                        default -> State.FAILED;
                    });
        });
    }

    /** On a full disk the failure is in memory alone. A restart then finds the job unfinished, and goes on with it. */
    private void failIfUnsaved(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | OutOfMemoryError e) {
            state = State.FAILED;
            progress = "";
            ending.putAll(
                    Json.object(
                            "exit_status",
                            CommandRunner.FAILED,
                            "error",
                            e.getMessage()
                                    + "\n  Nothing is lost. Make room on the server, such as by deleting old jobs, and resume this one."));
        }
    }

    /** The work stops even if that cannot be saved. */
    synchronized void cancel() {
        if (state == State.QUEUED || state == State.RUNNING) {
            cancelled = true;
            try {
                enter(state == State.QUEUED ? State.CANCELLED : state);
            } catch (UncheckedIOException e) {
                notice("The job is cancelled, but may go on after a restart. " + e.getMessage());
            }
        }
    }

    /** Stops the work, but not the job. */
    void halt() {
        halted = true;
    }

    synchronized void delete() {
        Folders.delete(folder.resolve(FILE));
        Folders.delete(folder);
    }

    private void enter(State next) {
        long now = System.currentTimeMillis();
        started = next == State.QUEUED ? 0 : next == State.RUNNING && state != next ? now : started;
        ended = next.hasEnded() ? now : 0;
        state = next;
        progress = "";
        save();
    }

    /** The job's own files are below its record, which it therefore cannot touch. */
    @Override
    public Path directory() {
        return folder.resolve("files");
    }

    @Override
    public Inputs inputs() {
        return new ConfinedInputs(directory());
    }

    @Override
    public synchronized void notice(String message) {
        if (notices.size() < MOST_NOTICES) {
            notices.add(message);
        }
    }

    @Override
    public synchronized void progress(String message) {
        progress = message;
    }

    @Override
    public boolean isCancelled() {
        return cancelled || halted;
    }
}
