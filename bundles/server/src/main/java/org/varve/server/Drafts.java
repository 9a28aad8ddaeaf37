package org.varve.server;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import org.varve.api.InputException;
import org.varve.api.Source;
import org.varve.api.command.CommandRunner;
import org.varve.api.format.Table;
import org.varve.api.format.TableFormat;
import org.varve.runs.RunRecord;
import org.varve.text.Json;

/** What helps to set up a job: copies of other jobs, tables to edit, and checks that do not wait in the queue. */
final class Drafts {
    /** The analysis that 'init', 'import' and 'priors --match' leave in their results. */
    static final Path WRITTEN_ANALYSIS = Path.of(ServerJob.RESULTS, "analysis.toml");

    /** What a check found. Its error is empty if the analysis is valid, and only then does it know which files are unread. */
    record Findings(boolean checked, String error, List<String> notices, String text, List<String> unread) {}

    private final JobQueue queue;
    private final CommandRunner runner;
    private final ServerSettings settings;

    /** Checks share the jobs' memory, so one runs at a time. */
    private final Semaphore checking = new Semaphore(1, true);

    Drafts(JobQueue queue, CommandRunner runner, ServerSettings settings) {
        this.queue = queue;
        this.runner = runner;
        this.settings = settings;
    }

    ServerJob create() {
        return queue.open(UUID.randomUUID().toString());
    }

    /** A draft with a job's inputs, name and words. */
    ServerJob copy(ServerJob job) throws IOException {
        return copy(job, job.inputFiles(), ServerJob.RESULTS, job.words());
    }

    /** A draft that dates the analysis that a job wrote. The results keep their depth, so their relative paths hold. */
    ServerJob derive(ServerJob job) throws IOException {
        if (!job.state().hasEnded() || !Files.exists(job.directory().resolve(WRITTEN_ANALYSIS))) {
            throw new Refusal(HttpServletResponse.SC_CONFLICT, "The job has written no analysis.");
        }
        String folder = "earlier";
        while (Files.exists(job.directory().resolve(folder))) {
            folder += "-again";
        }
        List<Path> files = job.files().stream()
                .filter(file -> !file.startsWith(ServerJob.RESULTS)
                        || (file.getNameCount() == 2
                                && !file.toString().matches(".*(?:\\.(?:html|svg|log|trees)|" + RunRecord.FILE + ")")))
                .toList();
        return copy(job, files, folder, List.of("date", folder + "/" + WRITTEN_ANALYSIS.getFileName()));
    }

    private ServerJob copy(ServerJob job, List<Path> files, String resultsFolder, List<String> words)
            throws IOException {
        ServerJob draft = create();
        try {
            for (Path file : files) {
                Path target = draft.directory()
                        .resolve(
                                file.startsWith(ServerJob.RESULTS)
                                        ? Path.of(resultsFolder).resolve(file.subpath(1, file.getNameCount()))
                                        : file);
                Files.createDirectories(requireNonNull(target.getParent()));
                Files.copy(job.directory().resolve(file), target);
            }
            draft.describe(job.name(), words);
            return draft;
        } catch (IOException | RuntimeException e) {
            queue.delete(draft);
            throw e;
        }
    }

    /** A calibration table as the analysis would read it, from any format that is installed. */
    Map<String, Object> table(ServerJob job, String name) {
        Source source = job.inputs().read(Path.of(name));
        Table table = runner.installed(TableFormat.class).stream()
                .filter(format -> format.recognises(source))
                .findFirst()
                .orElseThrow(() -> source.location().error("This is no table.", "Give CSV, TSV or an Excel workbook."))
                .read(source, "clade");
        return Json.object(
                "columns",
                table.columns(),
                "rows",
                table.rows().stream()
                        .map(row -> Json.object(
                                "line",
                                row.location().line(),
                                "cells",
                                table.columns().stream().map(row::text).toList()))
                        .toList());
    }

    Findings check(ServerJob job, List<String> words) {
        Optional<List<String>> line;
        try {
            line = JobCommand.of(words, runner, settings).checkLine();
        } catch (InputException e) {
            return new Findings(
                    true, Wording.text(String.valueOf(e.getMessage()), job.directory()), List.of(), "", List.of());
        }
        if (line.isEmpty()) {
            return new Findings(false, "", List.of(), "", List.of());
        }
        CheckConsole listener = new CheckConsole(job.directory(), job.inputs());
        checking.acquireUninterruptibly();
        try {
            CommandRunner.Outcome outcome = runner.run(line.get(), listener);
            return new Findings(
                    true,
                    Wording.text(outcome.error(), job.directory()),
                    listener.notices.stream()
                            .map(notice -> Wording.text(notice, job.directory()))
                            .toList(),
                    Wording.text(outcome.output(), job.directory()),
                    job.inputFiles().stream()
                            .filter(file -> outcome.error().isEmpty()
                                    && !listener.read.contains(job.directory().resolve(file)))
                            .map(Path::toString)
                            .toList());
        } finally {
            checking.release();
        }
    }
}
