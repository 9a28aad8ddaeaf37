package org.varve.host;

import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.varve.api.InputException;
import org.varve.api.Inputs;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.text.Globs;
import org.varve.text.Spelling;

/** Reads files from this machine's disks. */
public record LocalInputs(Path directory) implements Inputs {
    /** The name by which messages call a file, which must exist. */
    private String existing(Path path) {
        String name = (path.startsWith(directory) ? directory.relativize(path) : path).toString();
        if (!Files.exists(path)) {
            throw new InputException("There is no file " + name + ".", mendMissing(path));
        }
        if (Files.isDirectory(path)) {
            throw new InputException(name + " is a folder.", "Name a file in it.");
        }
        return name;
    }

    @Override
    public BufferedReader open(Path file) {
        Path path = directory.resolve(file).normalize();
        String name = existing(path);
        try {
            InputStream in = Files.newInputStream(path);
            return new BufferedReader(
                    new InputStreamReader(
                            name.endsWith(".gz") ? new GZIPInputStream(in, 1 << 16) : in, StandardCharsets.UTF_8),
                    1 << 16);
        } catch (IOException e) {
            throw new Location(name, 0)
                    .error(
                            "The file cannot be read (" + e + ").",
                            "Check its permissions, and that a .gz file is gzipped.");
        }
    }

    @Override
    public Source read(Path file) {
        Path path = directory.resolve(file).normalize();
        String name = existing(path);
        Location location = new Location(name, 0);
        try {
            if (Files.size(path) > Limits.FILE_BYTES) {
                throw location.error("The file is over the limit of 1 GiB.", "Split it into several files.");
            }
            return requireText(Source.of(name, Files.readAllBytes(path)));
        } catch (IOException e) {
            throw location.error("The file cannot be read (" + e + ").", "Check its permissions.");
        }
    }

    private static Source requireText(Source source) {
        String text = source.text();
        int bad = Math.max(text.indexOf('\uFFFD'), text.indexOf('\0'));
        if (bad >= 0) {
            int line = 1 + (int) text.chars().limit(bad).filter(c -> c == '\n').count();
            throw source.at(line)
                    .error(
                            "The file is not UTF-8 text.",
                            "Save it as plain text in UTF-8 (in a spreadsheet: 'CSV UTF-8'), and unpack it if it is compressed other than by gzip.");
        }
        return source;
    }

    private static String mendMissing(Path path) {
        String[] neighbours = path.resolveSibling("").toFile().list();
        return Spelling.nearest(
                        String.valueOf(path.getFileName()), neighbours == null ? List.of() : List.of(neighbours))
                .map(name -> "Did you mean " + Spelling.quote(name) + "?")
                .orElse("Check the path. In an analysis file, it is relative to that file.");
    }

    @Override
    public List<Path> expand(Path folder, String pattern) {
        Path base = directory.resolve(folder);
        Path literal = base.resolve(pattern).normalize();
        if (!Globs.isGlob(pattern) || Files.exists(literal)) {
            return List.of(literal);
        }
        Path given = Path.of(pattern);
        List<Path> found = List.of(given.isAbsolute() ? requireNonNull(given.getRoot()) : base);
        for (Path step : given) {
            found = found.stream()
                    .flatMap(parent -> children(parent, step.toString()).stream())
                    .toList();
        }
        List<Path> files = found.stream()
                .filter(Files::isRegularFile)
                .map(Path::normalize)
                .sorted()
                .toList();
        if (files.isEmpty()) {
            throw new InputException(
                    "No file matches " + Spelling.quote(pattern) + ".",
                    "Check the glob. It is relative to " + base + ".");
        }
        return files;
    }

    private static List<Path> children(Path parent, String step) {
        if (!Globs.isGlob(step)) {
            return List.of(parent.resolve(step));
        }
        String[] names = parent.toFile().list();
        // As in a shell, a wildcard passes over hidden files, such as the ._ files of macOS.
        return Arrays.stream(names == null ? new String[0] : names)
                .filter(name -> step.startsWith(".") || !name.startsWith("."))
                .filter(Globs.matcher(step))
                .map(parent::resolve)
                .toList();
    }
}
