package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.testkit.Prerequisites;

/** Faults of running, stopping and storing. */
class OperationsTest {
    @TempDir
    Path folder;

    /** The cases operations/server-restart-max-time and operations/shm-leak, and the refusal in operations/server-oom-neighbour. */
    @Test
    void aKilledServerKeepsItsTimeLimitsAndLeavesNoStorageBehind() throws Exception {
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        Path launcher = Varve.write(
                folder,
                "small-varve",
                "#!/bin/sh\nTMPDIR='" + temporary + "' VARVE_JAVA_OPTS=-Xmx100m exec '" + Varve.launcher()
                        + "' \"$@\"\n");
        assertThat(launcher.toFile().setExecutable(true)).isTrue();
        try (Server server = new Server(launcher, folder.resolve("server"), "--jobs", 2)) {
            server.upload("timed", Varve.smallAnalysis(folder.resolve("inputs")).getParent());
            server.submit("timed", "date a.toml --ess 1000000 --max-time 2s").expect(200);
            Varve.await(() -> Files.exists(server.data.resolve("jobs/timed/files/results/run.json")));
            server.close();
            String[] abandoned = temporary.toFile().list();
            assertThat(abandoned).hasSize(1);

            server.start("--jobs", 2);
            server.submit("large", "simulate --taxa 2000 --sites 60000 --seed 1")
                    .expect(200);
            assertThat(server.ended("large").at("error").toString()).contains("needs at least");
            assertThat(server.ended("timed").at("exit_status")).isEqualTo(3);

            // A launch beside the running server takes nothing of its.
            Varve.execute(folder, launcher, "--version").expect(0);
            assertThat(temporary.toFile().list()).hasSize(1).doesNotContain(abandoned);
        }
    }

    /** The case operations/missing-state. */
    @Test
    void aFinishedRunWithoutItsStateIsLeftAsItIs() throws Exception {
        Path run = folder.resolve("run");
        Varve.json("date", Varve.smallAnalysis(folder.resolve("inputs")), "--seed", 1, "--out", run);
        Path draws = run.resolve("snapshot/chain-1.draws");
        byte[] drawn = Files.readAllBytes(draws);
        String log = Files.readString(run.resolve("chain-1.log"));
        Files.delete(run.resolve("snapshot/state.bin"));
        assertThat(Varve.refusal("resume", run, "--max-time", "1s")).contains("damaged", "state.bin is missing");
        assertThat(draws).hasBinaryContent(drawn);
        assertThat(run.resolve("chain-1.log")).hasContent(log);
        assertThat(Files.readString(run.resolve("run.json"))).contains("\"status\" : \"converged\"");
    }

    /** The case operations/warm-up-as-sample. */
    @Test
    void warmUpDrawsDoNotPassForASample() throws Exception {
        Path run = folder.resolve("run");
        Varve.run(
                        "date",
                        Varve.smallAnalysis(folder.resolve("inputs")),
                        "--seed",
                        1,
                        "--max-time",
                        "0.01s",
                        "--out",
                        run)
                .expect(3);
        Path copy = Files.copy(run.resolve("chain-1.log"), folder.resolve("copy.log"));
        assertThat(Varve.run("trace", copy).err()).contains("warm-up draws");
        assertThat(Varve.run("trees", "filter", run.resolve("chain-1.trees"), "--where", "clade(A B)")
                        .err())
                .contains("warm-up draws");
        Varve.json("resume", run);
        assertThat(Varve.run("trace", run.resolve("chain-1.log")).expect(0).err())
                .doesNotContain("warm-up", "NOT CONVERGED");
    }

    /** The case operations/slurm-clusters. */
    @Test
    void tasksOnAnotherClusterAreSubmittedOnce() throws Exception {
        Path mocks = Files.createDirectory(folder.resolve("bin"));
        for (String name : new String[] {"sbatch", "squeue", "scancel"}) {
            Path mock = Files.copy(
                    Prerequisites.shared("cases/operations/slurm-clusters/bin/" + name), mocks.resolve(name));
            assertThat(mock.toFile().setExecutable(true)).isTrue();
        }
        Varve.execute(
                        folder,
                        "env",
                        "MOCK=" + folder,
                        "PATH=" + mocks + ":" + System.getenv("PATH"),
                        Varve.launcher(),
                        "date",
                        Varve.smallAnalysis(folder),
                        "--executor=slurm",
                        "--sbatch=--clusters=smp",
                        "--max-time=20s")
                .expect(3);
        assertThat(Files.readAllLines(folder.resolve("calls"))).hasSize(1);
    }
}
