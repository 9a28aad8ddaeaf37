package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.varve.text.Json;

/** A server in a process of its own, on a free port of the loopback address, and a client of it. */
final class Server implements AutoCloseable {
    final Path data;

    private final Path folder;
    private final List<Object> command;
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private volatile URI address;
    private Process process;

    Server(Path launcher, Path folder, Object... options) throws Exception {
        this.folder = Files.createDirectories(folder);
        data = folder.resolve("data");
        command = List.of("env", "VARVE_PLUGINS=" + folder.resolve("plugins"), launcher, "serve", "--data", data);
        start(options);
    }

    void start(Object... options) throws Exception {
        Files.deleteIfExists(data.resolve("address"));
        process = Varve.start(
                folder,
                command,
                List.of(options).contains("--port") ? List.of() : List.of("--port", 0),
                List.of(options));
        Varve.await(() -> Files.exists(data.resolve("address")) || !process.isAlive());
        assertThat(process.isAlive())
                .as(Files.readString(folder.resolve("stderr")))
                .isTrue();
        address = URI.create(Files.readString(data.resolve("address")).strip());
    }

    URI address() {
        return address;
    }

    String token() throws IOException {
        return Files.readString(data.resolve("token")).strip();
    }

    /** The status is in place of an exit status. Headers come as names and values in turn, and replace the token's. */
    Varve.Outcome send(String method, String path, String body, String... headers)
            throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(address + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .headers(headers.length > 0 ? headers : new String[] {"Authorization", "Bearer " + token()})
                .build();
        HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
        return new Varve.Outcome(response.statusCode(), response.body(), response.body());
    }

    void upload(String id, Path inputs) throws IOException, InterruptedException {
        for (String name : List.of("a.toml", "a.fasta", "t.nwk", "c.csv")) {
            send("PUT", "api/jobs/" + id + "/files/" + name, Files.readString(inputs.resolve(name)))
                    .expect(204);
        }
    }

    Varve.Outcome submit(String id, String line) throws IOException, InterruptedException {
        return send("PUT", "api/jobs/" + id, Json.write(Map.of("line", line)));
    }

    Varve.Outcome job(String id) throws IOException, InterruptedException {
        return send("GET", "api/jobs/" + id, "").expect(200);
    }

    Varve.Outcome ended(String id) throws Exception {
        Varve.await(() -> !Set.of("queued", "running").contains(job(id).at("state")));
        return job(id);
    }

    /** As kill -9 does. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
