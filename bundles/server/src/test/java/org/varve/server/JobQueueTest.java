package org.varve.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.varve.api.command.CommandRunner;
import org.varve.host.Memory;
import org.varve.host.Threads;
import org.varve.testkit.Prerequisites;

@Timeout(60)
class JobQueueTest {
    private static final List<String> WORDS = List.of("date", "a.toml");

    @TempDir
    Path data;

    private static ServerJob.State ended(ServerJob job) {
        while (!job.state().hasEnded()) {
            Threads.pause(Duration.ofMillis(5));
        }
        return job.state();
    }

    /** The next write of a job's file meets a full disk. */
    private static void fillDisk(ServerJob job, String file) throws IOException {
        Prerequisites.require(Files.exists(Path.of("/dev/full")), "/dev/full");
        Files.createSymbolicLink(job.folder.resolve("." + file + ".part"), Path.of("/dev/full"));
    }

    /** The case operations/server-readable-results. */
    @Test
    void otherUsersCannotEnterTheJobsOfAnOpenDataFolder() throws IOException {
        Path jobs = Files.createDirectory(data.resolve("jobs"));
        Files.setPosixFilePermissions(jobs, PosixFilePermissions.fromString("rwxr-xr-x"));
        new JobQueue(FakeRunner.settings(data), new FakeRunner((words, console) -> FakeRunner.outcome(0, ""))).close();
        assertThat(Files.getPosixFilePermissions(jobs)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    /** The case operations/server-full-disk. */
    @Test
    void aFullDiskFailsAJobWhichCanBeResumed() throws IOException {
        try (JobQueue queue = new JobQueue(
                FakeRunner.settings(data), new FakeRunner((words, console) -> FakeRunner.outcome(0, "")))) {
            ServerJob job = queue.open("full");
            fillDisk(job, "outcome.json");
            queue.submit("full", "", WORDS);
            assertThat(ended(job)).isEqualTo(ServerJob.State.FAILED);
            assertThat(job.details().get("error")).asString().contains("No space left");

            fillDisk(job, "job.json");
            assertThatThrownBy(() -> queue.resume(job)).hasMessageContaining("No space left");
            assertThat(job.summary()).containsEntry("state", "failed").containsKey("error");

            queue.resume(job);
            assertThat(ended(job)).isEqualTo(ServerJob.State.DONE);
        }
    }

    @Test
    void aJobThatCannotRecordItsStartFails() throws IOException {
        ServerJob job = ServerJob.create(data.resolve("one"));
        job.queue(WORDS);
        fillDisk(job, "job.json");
        assertThat(job.begin()).isFalse();
        assertThat(job.details()).containsEntry("state", "failed");
    }

    /** The case operations/server-oom-neighbour. */
    @Test
    void jobsThatRunOutOfMemoryTogetherAreEachTriedAlone() throws IOException {
        AtomicInteger running = new AtomicInteger();
        Map<String, Integer> tries = new ConcurrentHashMap<>();
        CompletableFuture<Boolean> met = new CompletableFuture<>();
        FakeRunner runner = new FakeRunner((words, console) -> {
            String file = words.get(words.size() - 1);
            boolean first = tries.merge(file, 1, Integer::sum) == 1;
            if (running.incrementAndGet() == 2) {
                met.complete(true);
            }
            met.join();
            Threads.pause(Duration.ofMillis(50));
            boolean crowded = running.getAndDecrement() > 1;
            return first || crowded || file.equals("large")
                    ? FakeRunner.outcome(CommandRunner.FAILED, Memory.EXHAUSTED)
                    : FakeRunner.outcome(CommandRunner.DONE, "");
        });
        try (JobQueue queue = new JobQueue(FakeRunner.settings(data), runner)) {
            ServerJob small = queue.submit("small", "", List.of("date", "small"));
            ServerJob large = queue.submit("large", "", List.of("date", "large"));
            assertThat(List.of(ended(small), ended(large)))
                    .containsExactly(ServerJob.State.DONE, ServerJob.State.FAILED);
            assertThat(tries.values()).containsOnly(2);
        }
    }
}
