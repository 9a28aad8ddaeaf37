package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServerTest {
    @TempDir
    static Path home;

    private static Server server;
    private static Path analysis;

    @BeforeAll
    static void start() throws Exception {
        analysis = Varve.smallAnalysis(home.resolve("inputs"));
        server = new Server(
                Varve.launcher(), home, "--config", Varve.write(home, "varve.cfg", "upload = 1\nqueue = 12\n"));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void aJobGivesWhatTheCommandLineGives() throws Exception {
        server.upload("plain", analysis.getParent());
        server.submit("plain", "date a.toml").expect(200);
        assertThat(server.ended("plain").json()).containsEntry("state", "done").containsEntry("exit_status", 0);
        assertThat(server.job("plain").at("result", "converged")).isEqualTo(true);
        assertThat(server.send("GET", "api/jobs/plain/files/results/chain-1.log", "")
                        .out())
                .isEqualTo(Varve.referenceChain(analysis));
        assertThat(server.submit("plain", "date a.toml").expect(200).at("state"))
                .isEqualTo("done");
        server.submit("plain", "date a.toml --ess 300").expect(409);
        server.send("PUT", "api/jobs/plain/files/late.txt", "x").expect(409);
        assertThat(server.send("GET", "metrics", "").out()).containsPattern("varve_jobs\\{state=\"done\"} [1-9]");
        server.send("DELETE", "api/jobs/plain", "").expect(204);
        assertThat(server.data.resolve("jobs/plain")).doesNotExist();
    }

    @Test
    void aJobIsFollowedCancelledAndResumed() throws Exception {
        server.upload("long", analysis.getParent());
        server.submit("long", "date a.toml --ess 900000").expect(200);
        for (int sitting = 0; sitting < 2; sitting++) {
            Varve.await(() -> server.job("long").at("progress").toString().startsWith("Sampling:"));
            server.send("DELETE", "api/jobs/long", "").expect(409);
            server.send("POST", "api/jobs/long/cancel", "").expect(200);
            assertThat(server.ended("long").at("state")).isEqualTo("cancelled");
            assertThat(server.job("long").at("files").toString()).contains("results/snapshot/state.bin");
            server.send("POST", "api/jobs/long/" + (sitting == 0 ? "resume" : "cancel"), "")
                    .expect(200);
        }
    }

    @Test
    void everyRequestButTheHealthCheckNeedsTheToken() throws Exception {
        Map<?, ?> paths = (Map<?, ?>) server.send("GET", "api/openapi.json", "").at("paths");
        server.send("PUT", "api/jobs/described/files/a.txt", "x").expect(204);
        for (Map.Entry<?, ?> entry : paths.entrySet()) {
            for (Object method : ((Map<?, ?>) entry.getValue())
                    .keySet().stream().filter(key -> !key.equals("parameters")).toList()) {
                String path = entry.getKey()
                        .toString()
                        .substring(1)
                        .replace("{id}", "described")
                        .replace("{path}", "a.txt");
                // Asking for a copy makes a draft, which would count against the queue's limit.
                path = path.replaceFirst("described/(copy|derive)", "absent/$1");
                String verb = method.toString().toUpperCase(Locale.ROOT);
                server.send(verb, path, "", "Authorization", "Bearer wrong").expect(path.equals("health") ? 200 : 401);
                assertThat(server.send(verb, path, "").out())
                        .as(verb + " " + path)
                        .doesNotContain("no such request");
            }
        }
        server.send("GET", "", "", "Accept", "text/html").expect(401);
        assertThat(Files.getPosixFilePermissions(server.data.resolve("token")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(home.resolve("stderr")).content().doesNotContain(server.token());
    }

    /** Java's client will not send a false Host, or a length without its body. */
    private static String statusOf(String head) throws IOException {
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), server.address().getPort())) {
            socket.getOutputStream()
                    .write((head + "\r\nAuthorization: Bearer " + server.token() + "\r\n\r\n")
                            .getBytes(StandardCharsets.UTF_8));
            return new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8))
                    .readLine();
        }
    }

    @Test
    void foreignHostsAndOriginsAndLargeUploadsAreRefused() throws Exception {
        assertThat(server.address().getHost()).isEqualTo("127.0.0.1");
        assertThat(statusOf("GET /api/jobs HTTP/1.1\r\nHost: localhost")).contains("200");
        assertThat(statusOf("GET /api/jobs HTTP/1.1\r\nHost: rebound.example")).contains("403");
        assertThat(statusOf("GET /api/jobs HTTP/1.1\r\nHost: localhost\r\nOrigin: http://other.example"))
                .contains("403");
        assertThat(
                        statusOf(
                                "PUT /api/jobs/large/files/a HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: 2000000"))
                .contains("413");
        server.send("DELETE", "api/jobs/large", "").expect(204);
        List<Varve.Outcome> drafts = new ArrayList<>();
        for (int i = 0; i < 13; i++) {
            drafts.add(server.send("POST", "api/jobs", ""));
        }
        drafts.get(12).expect(429);
        for (Varve.Outcome draft :
                drafts.stream().filter(draft -> draft.status() == 201).toList()) {
            server.send("DELETE", "api/jobs/" + draft.at("id"), "").expect(204);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "shell",
                "serve",
                "resume results",
                "task x",
                "install x.jar",
                "date a.toml --out /tmp/x",
                "date a.toml --executor slurm",
                "date a.toml --threads 3",
                "date a.toml | cat"
            })
    void commandsThatLeaveAJobAreRefused(String line) throws Exception {
        server.submit("refused", line).expect(400);
        server.send("GET", "api/jobs/refused", "").expect(404);
    }

    @Test
    void aJobTouchesOnlyItsOwnFolder() throws Exception {
        Path secret = Varve.write(home, "secret/s.fasta", ">Hidden\nACGT\n>B\nACGT\n");
        List<String> lines = List.of(
                "check --alignment " + secret,
                "check --alignment ../../../../secret/s.fasta",
                "check --alignment ../../../../sec*/*",
                "check --alignment */../../../../../secret/*",
                "check --alignment link/s.fasta",
                "check --alignment l*/*.fasta",
                "check based.toml",
                "date m.ctl",
                "trace ../../../token",
                "checkpoints --checkpoints c.csv " + secret.getParent(),
                "trees filter t.nwk --where clade(A) --out ../escaped");
        for (int i = 0; i < lines.size(); i++) {
            String id = "confined" + i;
            server.upload(id, analysis.getParent());
            server.send("PUT", "api/jobs/" + id + "/files/based.toml", "base = '" + analysis + "'")
                    .expect(204);
            server.send(
                            "PUT",
                            "api/jobs/" + id + "/files/m.ctl",
                            "seqfile = " + secret
                                    + "\ntreefile = t.nwk\nclock = 1\nrgene_gamma = 2 20\nBDparas = 1 1 0.1\nusedata = 1\n")
                    .expect(204);
            Files.createSymbolicLink(server.data.resolve("jobs/" + id + "/files/link"), secret.getParent());
            server.submit(id, lines.get(i)).expect(200);
            assertThat(server.ended(id).at("error").toString()).as(lines.get(i)).contains("out of the job's folder");
            server.send("GET", "api/jobs/" + id + "/files/link/s.fasta", "").expect(400);
        }
        server.upload("out", analysis.getParent());
        server.send(
                        "PUT",
                        "api/jobs/out/files/b.toml",
                        "base = 'a.toml'\nrun = {out = '" + home.resolve("escaped") + "', executor = 'slurm'}")
                .expect(204);
        for (String name : List.of("results/run.json", ".hidden", "a.toml/x", "%2e%2e/job.json")) {
            assertThat(server.send("PUT", "api/jobs/out/files/" + name, "x").status())
                    .as(name)
                    .isBetween(400, 409);
        }
        server.submit("out", "date b.toml").expect(200);
        assertThat(server.ended("out").at("state")).isEqualTo("done");
        assertThat(home.resolve("escaped")).doesNotExist();
    }

    @Test
    void aPluginWorksWithoutARestart() throws Exception {
        Files.copy(
                Varve.examplePlugin(),
                Files.createDirectories(home.resolve("plugins")).resolve("horizons.jar"));
        server.submit("plugin", "density horizons(60, 12)").expect(200);
        assertThat(server.ended("plugin").number("result", "mean")).isCloseTo(66, within(1e-4));
        assertThat(server.send("GET", "api/commands", "").at("families").toString())
                .contains("horizons");
    }
}
