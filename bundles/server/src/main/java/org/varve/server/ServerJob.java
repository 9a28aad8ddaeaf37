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
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.varve.api.Inputs;
import org.varve.api.command.CommandRunner;
import org.varve.api.command.Console;
import org.varve.runs.Folders;
import org.varve.runs.SafeFiles;
import org.varve.text.Json;

/** One job and its folder. Its state is on the disk before any client is told of it. */
final class ServerJob implements Console {
    static final int FORMAT_VERSION = 1;
    static final String RESULTS = "results";
    private static final String FILE = "job.json";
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
        Map<String, List<String>> lists = Json.textLists(
                Map.of("words", requireNonNull(saved.get("words")), "notices", requireNonNull(saved.get("notices"))));
        job.words = requireNonNull(lists.get("words"));
        job.notices.addAll(requireNonNull(lists.get("notices")));
        job.submitted = ((Number) requireNonNull(saved.get("submitted"))).longValue();
        job.cancelled = Boolean.TRUE.equals(saved.get("cancelled"));
        job.state = State.valueOf(String.valueOf(saved.get("state")).toUpperCase(Locale.ROOT));
        job.state = job.state == State.RUNNING ? State.QUEUED : job.state;
        Stream.of("exit_status", "error")
                .filter(saved::containsKey)
                .forEach(key -> job.ending.put(key, requireNonNull(saved.get(key))));
        return Optional.of(job);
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
                "state",
                state.label(),
                "words",
                words,
                "submitted",
                submitted,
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
        if (details.containsKey("exit_status")) {
            details.putAll(Json.read(Files.readString(folder.resolve("outcome.json"))));
        }
        return details;
    }

    List<Path> files() {
        return Folders.files(directory()).stream()
                .filter(file -> !String.valueOf(file.getFileName()).startsWith("."))
                .toList();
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

    synchronized void queue(List<String> commandLine) {
        words = commandLine;
        submitted = System.currentTimeMillis();
        cancelled = false;
        ending.clear();
        enter(State.QUEUED);
    }

    /** False if the job was cancelled while it waited. */
    synchronized boolean begin() {
        if (state == State.QUEUED) {
            enter(cancelled ? State.CANCELLED : State.RUNNING);
            return state == State.RUNNING;
        }
        return false;
    }

    synchronized void end(CommandRunner.Outcome outcome) {
        if (outcome.status() == CommandRunner.CANCELLED && !cancelled) {
            // The server is going down, and the job goes on when it is back.
            return;
        }
        SafeFiles.replace(
                folder.resolve("outcome.json"),
                Json.write(Json.object("text", outcome.output(), "result", outcome.data())));
        ending.putAll(Json.object("exit_status", outcome.status(), "error", outcome.error()));
        enter(
                switch (outcome.status()) {
                    case CommandRunner.DONE -> State.DONE;
                    case CommandRunner.NOT_CONVERGED -> State.NOT_CONVERGED;
                    case CommandRunner.CANCELLED -> State.CANCELLED;
                    default -> State.FAILED;
                });
    }

    synchronized void cancel() {
        if (state == State.QUEUED || state == State.RUNNING) {
            cancelled = true;
            enter(state == State.QUEUED ? State.CANCELLED : state);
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
        State before = state;
        state = next;
        progress = "";
        try {
            save();
        } catch (UncheckedIOException e) {
            state = before;
            throw e;
        }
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
