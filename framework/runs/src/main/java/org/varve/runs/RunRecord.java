package org.varve.runs;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Location;
import org.varve.api.command.Arguments;
import org.varve.api.command.Parameter;
import org.varve.api.model.AnalysisRequest;
import org.varve.statistics.Seeds;
import org.varve.text.Json;

/** A run's run.json and its copies of its inputs: all that is needed to set the same work up again. */
public final class RunRecord implements AutoCloseable {
    public static final int FORMAT_VERSION = 2;
    public static final String FILE = "run.json";
    public static final Parameter<Boolean> STORED_INPUTS = Parameter.flag(
            "stored-inputs", "Go on with the run's own copies of its inputs, although the originals have changed.");

    private final String command;
    private final Job caller;
    private final RecordedInputs inputs;
    private final Job job;
    private final Set<String> notices = Collections.synchronizedSet(new LinkedHashSet<>());
    private final Map<String, Object> details = new LinkedHashMap<>();
    private Map<String, Object> earlier = Map.of();
    private volatile Arguments arguments;
    private volatile @Nullable Path folder;
    private boolean running;
    private @Nullable FileChannel lock;

    private RunRecord(String command, Arguments arguments, Job caller, Path directory, RecordedInputs inputs) {
        this.command = command;
        this.arguments = arguments;
        this.caller = caller;
        this.inputs = inputs;
        job = new DerivedJob(
                caller,
                directory,
                inputs,
                (kind, notice) -> {
                    if (kind == Job.Notice.ANALYSIS) {
                        notices.add(notice);
                    }
                    caller.notice(kind, notice);
                },
                caller::progress,
                Map.of(),
                Optional.of(RunOptions.choices(arguments)));
    }

    /** A record for new work. Nothing is written until {@link #open}. */
    public static RunRecord begin(String command, Arguments arguments, Job job) {
        return new RunRecord(
                command,
                RunOptions.withChoices(arguments, job.choices()),
                job,
                job.directory(),
                new RecordedInputs(job.inputs(), job.inputs(), job.directory()));
    }

    /** The record in a folder, with the options that {@code changes} may replace. The folder is locked. */
    public static RunRecord load(Path folder, Arguments changes, Job job) {
        Map<String, Object> manifest = manifest(folder);
        try {
            Path directory = Path.of(String.valueOf(manifest.get("directory")));
            Map<String, List<String>> stored = new HashMap<>(Json.textLists(requireNonNull(manifest.get("arguments"))));
            // A time limit and a number of threads belong to one sitting.
            stored.remove(RunOptions.MAX_TIME.name());
            stored.remove(RunOptions.THREADS.name());
            if (Integer.valueOf(1).equals(manifest.get("format_version"))) {
                stored.merge(
                        AnalysisOptions.SET.name(),
                        List.of(AnalysisRequest.DEFAULTS + "=1"),
                        (own, added) -> Stream.concat(own.stream(), added.stream())
                                .distinct()
                                .toList());
            }

            keepReplacedModels(manifest, stored);
            Map<String, String> choices = RunOptions.choices(new Arguments(stored));
            choices.putAll(RunOptions.choices(changes));
            RunRecord record = new RunRecord(
                    String.valueOf(manifest.get("command")),
                    RunOptions.withChoices(changes.only(RunOptions.ON_RESUME).orElse(new Arguments(stored)), choices),
                    job,
                    directory,
                    RecordedInputs.load(folder, directory, manifest, changes.has(STORED_INPUTS), job.inputs()));
            record.lock(folder);
            record.earlier = manifest;
            return record;
        } catch (IOException e) {
            throw damaged(folder, e.toString());
        }
    }

    /** Some runs of format 2 took the default in place of a model in their partition file, and must go on with it. */
    private static void keepReplacedModels(Map<String, Object> manifest, Map<String, List<String>> arguments) {
        if (String.valueOf(manifest.get("notes")).contains("Varve cannot use these models of the partitions")
                && manifest.get("settings") instanceof Map<?, ?> settings
                && settings.get("partitions") instanceof List<?> partitions) {
            arguments.merge(
                    AnalysisOptions.SET.name(),
                    partitions.stream()
                            .map(partition -> (Map<?, ?>) partition)
                            .map(partition -> "partitions." + partition.get("name") + ".substitution="
                                    + partition.get("substitution"))
                            .toList(),
                    (own, added) -> Stream.concat(own.stream(), added.stream()).toList());
        }
    }

    /** A folder's run.json, in a format that this version reads. */
    public static Map<String, Object> manifest(Path folder) {
        Path file = folder.resolve(FILE);
        if (!Files.isRegularFile(file)) {
            throw new InputException(
                    "There is no run in " + folder + ".",
                    "Name the folder that holds " + FILE
                            + ". A run that was stopped before it wrote that file must be started again.");
        }
        Map<String, Object> manifest;
        try {
            manifest = Json.read(Files.readString(file));
        } catch (IOException e) {
            throw damaged(folder, FILE + " is not JSON");
        }
        if (!(manifest.get("format_version") instanceof Integer version)
                || !manifest.keySet().containsAll(List.of("command", "directory", "arguments", "inputs", "globs"))) {
            throw damaged(folder, FILE + " lacks some of its keys");
        }
        if (version > FORMAT_VERSION) {
            throw new Location(file.toString(), 0)
                    .error(
                            "The run has the format version " + version + ", and this Varve reads up to "
                                    + FORMAT_VERSION + ".",
                            "Use a newer Varve.");
        }
        if (version == 1 && manifest.get("notes") instanceof List<?> notes) {
            // Format 1 began before notices had kinds, and kept the one with which a run starts.
            notes.removeIf(note -> String.valueOf(note).matches("(?s)(?:Dating|Inferring) .* with the seed .*"));
        }
        return manifest;
    }

    public static InputException damaged(Path folder, String why) {
        return new Location(folder.toString(), 0)
                .error(
                        "The run's folder is damaged: " + why + ".",
                        "Restore it from a backup, or start the run again with its seed.");
    }

    /** The job through which the work must read its files. */
    public Job job() {
        return job;
    }

    public Arguments arguments() {
        return arguments;
    }

    /** Whether the work has a folder. */
    public boolean isOpen() {
        return folder != null;
    }

    public Path folder() {
        return requireNonNull(folder);
    }

    /** The folder as the user would write it. */
    public String shownFolder() {
        return OutputFolders.display(caller, folder());
    }

    /** Fills in the options that were not given, a seed among them, for good. */
    public Arguments settle(Arguments defaults) {
        arguments = arguments
                .orElse(defaults)
                .orElse(new Arguments(Map.of(RunOptions.SEED.name(), List.of(Long.toString(Seeds.fresh())))));
        return arguments;
    }

    /** Makes the folder of a new run, once all its inputs are read, and writes the record. */
    public void open(String stem, Map<String, Object> description) {
        if (folder == null) {
            Path created = OutputFolders.create(job, arguments.find(RunOptions.OUT), stem);
            lock(created);
            if (Files.exists(created.resolve(FILE))) {
                throw new InputException(
                        "Another run has just taken the folder " + created + ".", "Choose another --out.");
            }
            inputs.writeCopies(created);
        }
        CalibrationCheck.requireUnchanged(earlier, description);
        details.putAll(description);
        write("running", Map.of());
    }

    private void lock(Path place) {
        folder = place;
        caller.recordedIn(place);
        Path file = place.resolve("snapshot/lock");
        boolean held;
        try {
            Files.createDirectories(place.resolve("snapshot"));
            lock = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw SafeFiles.failure(file, e);
        }
        try {
            held = lock.tryLock() == null;
        } catch (OverlappingFileLockException e) {
            held = true;
        } catch (IOException e) {
            // Some cluster file systems have no locks at all.
            held = false;
        }
        if (held) {
            close();
            throw new InputException("Another Varve is working in " + place + ".", "Wait for it, or stop it first.");
        }
    }

    /** Records how the work ended. */
    public void finish(boolean converged, Map<String, Object> result) {
        write(converged ? "converged" : "not converged", Json.object("result", result));
    }

    /** Records that the work was stopped before its results, unless it has not begun or has ended. Any thread may call this. */
    synchronized void cutShort(Map<String, Object> result) {
        if (running) {
            finish(false, result);
        }
    }

    private synchronized void write(String status, Map<String, Object> more) {
        running = status.equals("running");
        Map<String, Object> manifest = Json.object(
                "format_version",
                FORMAT_VERSION,
                "command",
                command,
                "status",
                status,
                "seed",
                arguments.require(RunOptions.SEED),
                "directory",
                job.directory().toString(),
                "arguments",
                new TreeMap<>(arguments.words()));
        manifest.putAll(details);
        manifest.putAll(inputs.describe());
        manifest.put("providers", job.leases().stream().map(Json::of).toList());
        manifest.put("java", Runtime.version().toString());
        manifest.put("notes", List.copyOf(notices));
        manifest.putAll(more);
        SafeFiles.replace(folder().resolve(FILE), Json.write(manifest));
    }

    /** Runs the work, closes the record, and adds to a failed write what the user can do about it. */
    public <T> T guard(Function<RunRecord, T> work) {
        try {
            return work.apply(this);
        } catch (UncheckedIOException e) {
            if (folder == null || !Files.exists(folder.resolve(FILE))) {
                throw e;
            }
            throw new UncheckedIOException(
                    e.getMessage() + "\n  Nothing is lost. Make room on the disk, then go on with: varve resume "
                            + shownFolder(),
                    requireNonNull(e.getCause()));
        } finally {
            close();
        }
    }

    @Override
    public void close() {
        try {
            if (lock != null) {
                lock.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
