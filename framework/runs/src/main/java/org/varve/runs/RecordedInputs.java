package org.varve.runs;

import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;
import org.varve.api.Inputs;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.text.Json;

/** The files and globs that a run read, kept in its folder, so that it resumes the same analysis wherever it is. */
final class RecordedInputs implements Inputs {
    private static final String BEGAN_IN_FORMAT_ONE = "began_in_format_1";

    private static final String COMPUTED = "(computed)";

    private final boolean formatOne;
    private final @Nullable Inputs live;
    private final Inputs streams;
    private final Path directory;
    private final Map<Path, Source> files = new LinkedHashMap<>();
    private final Map<String, List<String>> globs = new LinkedHashMap<>();

    private final Map<Path, Source> later = new HashMap<>();
    private boolean written;

    /** Records what is read from {@code live}; without it, only what was recorded can be read. */
    RecordedInputs(@Nullable Inputs live, Inputs streams, Path directory) {
        this(live, streams, directory, streams.followsFormatOne());
    }

    private RecordedInputs(@Nullable Inputs live, Inputs streams, Path directory, boolean formatOne) {
        this.formatOne = formatOne;
        this.streams = streams;
        this.live = live;
        this.directory = directory;
    }

    @Override
    public synchronized Source read(Path file) {
        return files.computeIfAbsent(
                directory.resolve(file).normalize(), path -> live(path).read(path));
    }

    @Override
    public synchronized List<Path> expand(Path folder, String pattern) {
        Path glob = directory.resolve(folder).resolve(pattern).normalize();
        return globs
                .computeIfAbsent(
                        glob.toString(),
                        key -> live(glob).expand(folder, pattern).stream()
                                .map(Path::toString)
                                .toList())
                .stream()
                .map(Path::of)
                .toList();
    }

    /** It is kept like a file, unless the copies have been written already. */
    @Override
    public String computed(String name, Supplier<String> making) {
        Path path = directory.resolve(COMPUTED).resolve(name).normalize();
        synchronized (this) {
            Source known = files.getOrDefault(path, later.get(path));
            if (known != null) {
                return known.text();
            }
        }
        Source made = new Source(COMPUTED + " " + name, streams.computed(name, making));
        synchronized (this) {
            (live == null || written ? later : files).put(path, made);
        }
        return made.text();
    }

    /** Streams are too large to keep, so a resumed run reads the originals again. */
    @Override
    public BufferedReader open(Path file) {
        return streams.open(directory.resolve(file));
    }

    @Override
    public Path permitted(Path path) {
        return streams.permitted(path);
    }

    @Override
    public Path scratch() {
        return streams.scratch();
    }

    @Override
    public boolean followsFormatOne() {
        return formatOne;
    }

    private Inputs live(Path wanted) {
        if (live == null) {
            throw new InputException("The run's folder has no copy of " + wanted + ".", "Start a new run.");
        }
        return live;
    }

    synchronized void writeCopies(Path folder) {
        written = true;
        int index = 0;
        for (Source source : files.values()) {
            SafeFiles.replace(copy(folder, index++), source.bytes());
        }
    }

    private static Path copy(Path folder, int index) {
        return folder.resolve("snapshot/inputs/" + (index + 1) + ".txt");
    }

    synchronized Map<String, Object> describe() {
        List<Map<String, Object>> inputs = new ArrayList<>();
        files.forEach((path, source) -> inputs.add(
                Json.object("name", source.name(), "path", path.toString(), "sha256", sha256(source.bytes()))));
        Map<String, Object> described = Json.object("inputs", inputs, "globs", globs);
        if (formatOne) {
            described.put(BEGAN_IN_FORMAT_ONE, true);
        }
        return described;
    }

    /** Loads the copies. Unless {@code despiteChanges}, an original that now differs is refused: the user may expect it to count. */
    static RecordedInputs load(
            Path folder, Path directory, Map<String, Object> manifest, boolean despiteChanges, Inputs streams)
            throws IOException {
        RecordedInputs inputs = new RecordedInputs(
                null,
                streams,
                directory,
                Integer.valueOf(1).equals(manifest.get("format_version")) || manifest.containsKey(BEGAN_IN_FORMAT_ONE));
        for (Object item : (List<?>) requireNonNull(manifest.get("inputs"))) {
            Map<?, ?> input = (Map<?, ?>) item;
            Path original = Path.of(String.valueOf(input.get("path")));
            Path copy = copy(folder, inputs.files.size());
            byte[] content = Files.readAllBytes(copy);
            if (!sha256(content).equals(input.get("sha256"))) {
                throw new IOException(copy + " was changed");
            }
            if (!despiteChanges
                    && Files.isRegularFile(original)
                    && Files.isReadable(original)
                    && Files.mismatch(original, copy) >= 0) {
                throw new Location(original.toString(), 0)
                        .error(
                                "The file has changed since the run began, and a run cannot change its analysis.",
                                "Start a new run to use it, or add --stored-inputs to go on with the run's own copy.");
            }
            inputs.files.put(original, Source.of(String.valueOf(input.get("name")), content));
        }
        inputs.globs.putAll(Json.textLists(requireNonNull(manifest.get("globs"))));
        return inputs;
    }

    private static String sha256(byte[] content) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JDK has SHA-256", e);
        }
    }
}
