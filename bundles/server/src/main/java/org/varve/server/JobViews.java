package org.varve.server;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.varve.api.InputException;
import org.varve.api.command.CommandRunner;
import org.varve.text.Json;

/** Jobs as clients see them. */
record JobViews(ReportLinks links, CommandRunner runner, ServerSettings settings) {
    Map<String, Object> summary(ServerJob job) {
        return forClient(job.summary(), job);
    }

    Map<String, Object> details(ServerJob job) throws IOException {
        Map<String, Object> details = forClient(job.details(), job);
        details.put(
                "inputs",
                job.inputFiles().stream()
                        .map(file -> Json.object(
                                "path",
                                file.toString(),
                                "bytes",
                                job.directory().resolve(file).toFile().length()))
                        .toList());
        if (job.state() == ServerJob.State.DRAFT && !job.words().isEmpty()) {
            try {
                JobCommand command = JobCommand.of(job.words(), runner, settings);
                details.put("command", command.request().command().name());
                details.put("arguments", command.given());
            } catch (InputException e) {
                // The job that it copies had a command or an option that is no longer offered.
                details.put("error", Wording.text(String.valueOf(e.getMessage()), job.directory()));
            }
        }
        return details;
    }

    private Map<String, Object> forClient(Map<String, Object> view, ServerJob job) {
        List.of("error", "text")
                .forEach(key ->
                        view.computeIfPresent(key, (same, text) -> Wording.text(text.toString(), job.directory())));
        view.computeIfPresent(
                "notices",
                (key, notices) -> ((List<?>) notices)
                        .stream()
                                .map(notice -> Wording.text(notice.toString(), job.directory()))
                                .toList());
        links.of(job, Instant.now()).ifPresent(link -> view.put("report", link));
        view.put(
                "wrote_analysis",
                job.state().hasEnded() && Files.exists(job.directory().resolve(Drafts.WRITTEN_ANALYSIS)));
        return view;
    }
}
