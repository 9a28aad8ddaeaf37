package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.runs.Folders;

class ServerCrashTest {
    private static final int CLIENTS = 20;
    private static final int JOBS = 200;
    private static final int SEEDS = 3;

    @TempDir
    Path folder;

    private final AtomicInteger submitted = new AtomicInteger();

    /** A client that gets no answer asks again, as the API lets it. */
    private void submit(Server server, int number) throws Exception {
        String id = "job" + number;
        Varve.await(() -> {
            try {
                Varve.Outcome known = server.send("GET", "api/jobs/" + id, "");
                if (known.status() == 404 || known.at("state").equals("draft")) {
                    server.upload(id, folder);
                }
                return server.submit(id, "date a.toml --ess 20 --set tree_prior=flat --seed " + number % SEEDS)
                                .expect(200)
                        != null;
            } catch (IOException e) {
                return false;
            }
        });
        submitted.incrementAndGet();
    }

    private static long count(Server server, String state) throws Exception {
        return ((List<?>) server.send("GET", "api/jobs", "").at("jobs"))
                .stream()
                        .filter(job -> state.isEmpty()
                                || ((Map<?, ?>) job).get("state").equals(state))
                        .count();
    }

    @Test
    void twoKillsLoseNoJobAndDoubleNone() throws Exception {
        Path analysis = Varve.smallAnalysis(folder);
        ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
        try (Server server = new Server(Varve.launcher(), folder.resolve("server"), "--jobs", 2)) {
            List<Future<Object>> submissions = IntStream.range(0, JOBS)
                    .mapToObj(number -> clients.submit(() -> {
                        submit(server, number);
                        return (Object) number;
                    }))
                    .toList();
            // One kill comes among the submissions, and one among the runs.
            for (Callable<Boolean> moment : List.<Callable<Boolean>>of(
                    () -> submitted.get() > JOBS / 3, () -> count(server, "done") > JOBS / 2)) {
                Varve.await(moment);
                server.close();
                server.start("--jobs", 2);
            }
            for (Future<Object> submission : submissions) {
                submission.get();
            }
            Varve.await(() -> count(server, "queued") + count(server, "running") == 0);
            assertThat(List.of(count(server, ""), count(server, "done"))).containsOnly((long) JOBS);
            for (int seed = 0; seed < SEEDS; seed++) {
                String reference =
                        Varve.referenceChain(analysis, "--ess", 20, "--set", "tree_prior=flat", "--seed", seed);
                for (int number = seed; number < JOBS; number += SEEDS) {
                    Path files = server.data.resolve("jobs/job" + number + "/files");
                    assertThat(files.resolve("results/chain-1.log")).hasContent(reference);
                    assertThat(Folders.files(files))
                            .filteredOn(file -> file.endsWith("run.json"))
                            .hasSize(1);
                }
            }
        } finally {
            clients.shutdownNow();
        }
    }
}
