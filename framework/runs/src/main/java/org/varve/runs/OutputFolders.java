package org.varve.runs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.command.ReportWriter;

/** Chooses the folder for a command's results, and never one that holds other files. */
public final class OutputFolders {
    private OutputFolders() {}

    /** Creates the folder that the user named, which may exist if it is empty, or else a new one under varve-runs. */
    public static Path create(Job job, Optional<String> named, String stem) {
        try {
            if (named.isPresent()) {
                return requireEmpty(
                        job.inputs()
                                .permitted(job.directory().resolve(named.get()).normalize()),
                        named.get());
            }
            Path runs = Files.createDirectories(job.directory().resolve("varve-runs"));
            for (int number = 1; ; number++) {
                Path folder = runs.resolve(stem + "-" + number);
                // Creation is atomic, so runs that start together get different folders.
                if (folder.toFile().mkdir()) {
                    return folder;
                }
                if (!Files.exists(folder)) {
                    throw new IOException(folder.toString());
                }
            }
        } catch (IOException e) {
            throw new InputException(
                    "The folder for the results cannot be made (" + e + ").",
                    "Name a place that you can write to with --out.");
        }
    }

    private static Path requireEmpty(Path folder, String name) throws IOException {
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        try (Stream<Path> files = Files.list(folder)) {
            // A run that was killed before it wrote its record leaves only its snapshot folder, and a draft.
            boolean abandoned =
                    Files.exists(folder.resolve("snapshot/lock")) && !Files.exists(folder.resolve("snapshot/fit.bin"));
            if (files.allMatch(file -> abandoned && (file.endsWith("snapshot") || file.endsWith(".run.json.part")))) {
                return folder;
            }
        }
        if (Files.exists(folder.resolve("run.json"))) {
            throw new InputException(
                    "The folder " + name + " already holds a run, which is never overwritten.",
                    "Choose another --out, or continue that run with: varve resume " + name);
        }
        throw new InputException("The folder " + name + " is not empty.", "Name a new or empty folder with --out.");
    }

    /** Draws the report of a folder of results, if anything that draws them is installed. */
    public static void report(Job job, Path folder) {
        if (!job.installed(ReportWriter.class).isEmpty()) {
            job.progress("Drawing the report");
            Providers.only(job, ReportWriter.class).write(folder, job);
        }
    }

    /** A folder as the user would write it. */
    public static String display(Job job, Path folder) {
        Path near = folder.startsWith(job.directory()) ? job.directory().relativize(folder) : folder;
        return near.toString().isEmpty() ? "." : near.toString();
    }
}
