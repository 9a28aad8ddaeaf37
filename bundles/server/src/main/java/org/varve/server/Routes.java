package org.varve.server;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.varve.api.Provider;
import org.varve.api.command.Command;
import org.varve.api.command.CommandRunner;
import org.varve.api.density.DensityFamily;
import org.varve.api.model.ClockModel;
import org.varve.text.Json;

/** The API that openapi.json describes. */
record Routes(JobQueue queue, Drafts drafts, JobViews views, CommandRunner runner, ServerSettings settings) {
    private static final Pattern JOB =
            Pattern.compile("/api/jobs/([^/]+)(?:(/files/|/tables/)(.+)|(/[a-z.]+))?", Pattern.DOTALL);
    private static final int LARGEST_BODY = 1 << 16;

    static void json(HttpServletResponse response, Map<String, ?> body) throws IOException {
        text(response, "application/json", Json.write(body));
    }

    static void text(HttpServletResponse response, String type, String body) throws IOException {
        response.setContentType(type + "; charset=utf-8");
        response.getOutputStream().write(body.getBytes(StandardCharsets.UTF_8));
    }

    static String resource(String name) throws IOException {
        try (InputStream in = requireNonNull(Routes.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    void answer(String path, HttpServletRequest request, HttpServletResponse response) throws IOException {
        Matcher job = JOB.matcher(path);
        if (job.matches()) {
            answer(
                    job.group(1),
                    request.getMethod() + " " + Objects.toString(job.group(2), Objects.toString(job.group(4), "")),
                    job.group(3),
                    request,
                    response);
            return;
        }
        switch (request.getMethod() + " " + path) {
            case "GET /metrics" -> text(response, "text/plain; version=0.0.4", metrics());
            case "GET /api/openapi.json" -> text(response, "application/json", resource("openapi.json"));
            case "GET /api/commands" -> json(response, commands());
            case "GET /api/jobs" ->
                json(
                        response,
                        Json.object(
                                "jobs", queue.all().stream().map(views::summary).toList()));
            case "POST /api/jobs" -> created(drafts.create(), response);
            default -> throw unknown();
        }
    }

    private void answer(String id, String action, String file, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        switch (action) {
            case "GET " -> json(response, views.details(queue.find(id)));
            case "PUT " -> {
                Submission submission = submission(request);
                json(response, views.summary(queue.submit(id, submission.name(), submission.words())));
            }
            case "DELETE " -> {
                queue.delete(queue.find(id));
                response.setStatus(HttpServletResponse.SC_NO_CONTENT);
            }
            case "PUT /files/" -> {
                Uploads.store(queue.open(id), file, request, settings.uploadBytes());
                response.setStatus(HttpServletResponse.SC_NO_CONTENT);
            }
            case "DELETE /files/" -> {
                Uploads.remove(queue.find(id), file);
                response.setStatus(HttpServletResponse.SC_NO_CONTENT);
            }
            case "GET /tables/" -> json(response, drafts.table(queue.find(id), file));
            case "POST /check" ->
                json(
                        response,
                        Json.of(drafts.check(queue.find(id), submission(request).words())));
            case "POST /copy" -> created(drafts.copy(queue.find(id)), response);
            case "POST /derive" -> created(drafts.derive(queue.find(id)), response);
            case "GET /files/" -> Uploads.send(queue.find(id), file, response);
            case "GET /files.zip" -> Uploads.sendZip(queue.find(id), response);
            case "POST /cancel" -> {
                queue.find(id).cancel();
                json(response, views.summary(queue.find(id)));
            }
            case "POST /resume" -> {
                queue.resume(queue.find(id));
                json(response, views.summary(queue.find(id)));
            }
            default -> throw unknown();
        }
    }

    private void created(ServerJob draft, HttpServletResponse response) throws IOException {
        response.setStatus(HttpServletResponse.SC_CREATED);
        json(response, views.details(draft));
    }

    private static Refusal unknown() {
        return new Refusal(
                HttpServletResponse.SC_NOT_FOUND, "There is no such request. GET /api/openapi.json lists them.");
    }

    private static Submission submission(HttpServletRequest request) throws IOException {
        byte[] bytes = request.getContentLengthLong() > LARGEST_BODY
                ? null
                : request.getInputStream().readNBytes(LARGEST_BODY + 1);
        if (bytes == null || bytes.length > LARGEST_BODY) {
            throw new Refusal(HttpServletResponse.SC_REQUEST_ENTITY_TOO_LARGE, "A command may have at most 64 KiB.");
        }
        return Submission.parse(new String(bytes, StandardCharsets.UTF_8));
    }

    private Map<String, Object> commands() {
        return Json.object(
                "commands",
                        runner.installed(Command.class).stream()
                                .filter(Command::isServed)
                                .map(command -> Json.object(
                                        "name",
                                        command.name(),
                                        "description",
                                        command.description(),
                                        "parameters",
                                        command.parameters().stream()
                                                .map(parameter -> Json.object(
                                                        "name",
                                                        parameter.location().file(),
                                                        "kind",
                                                        parameter.kind().name().toLowerCase(Locale.ROOT),
                                                        "label",
                                                        parameter.label(),
                                                        "description",
                                                        parameter.description()))
                                                .toList()))
                                .toList(),
                "clocks",
                        runner.installed(ClockModel.class).stream()
                                .map(Provider::name)
                                .toList(),
                "families",
                        runner.installed(DensityFamily.class).stream()
                                .map(Provider::name)
                                .toList());
    }

    /** In Prometheus's text format. */
    private String metrics() {
        Map<ServerJob.State, Long> counts =
                queue.all().stream().collect(Collectors.groupingBy(ServerJob::state, Collectors.counting()));
        StringBuilder text = new StringBuilder("# TYPE varve_jobs gauge\n");
        Arrays.stream(ServerJob.State.values())
                .forEach(state -> text.append(
                        "varve_jobs{state=\"" + state.label() + "\"} " + counts.getOrDefault(state, 0L) + "\n"));
        Runtime jvm = Runtime.getRuntime();
        new TreeMap<>(Map.of(
                        "queue_limit",
                        (long) settings.queue(),
                        "heap_used_bytes",
                        jvm.totalMemory() - jvm.freeMemory(),
                        "heap_limit_bytes",
                        jvm.maxMemory(),
                        "disk_free_bytes",
                        settings.data().toFile().getUsableSpace()))
                .forEach((name, value) ->
                        text.append("# TYPE varve_" + name + " gauge\nvarve_" + name + " " + value + "\n"));
        return text.toString();
    }
}
