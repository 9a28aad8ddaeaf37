package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.runs.Folders;
import org.varve.testkit.Prerequisites;

/** Runs on the private Slurm that .ci/slurm starts, and never on a site's own. */
class SlurmTest {
    @TempDir
    Path folder;

    @BeforeEach
    void requireSlurm() {
        Prerequisites.require(System.getenv("VARVE_TEST_SLURM") != null, "the Slurm that .ci/slurm starts");
    }

    private List<String> running() throws Exception {
        return Varve.execute(
                        Files.createDirectories(folder.resolve("queue")),
                        "squeue",
                        "--noheader",
                        "--states=RUNNING",
                        "--format=%i %k")
                .out()
                .lines()
                .toList();
    }

    @Test
    void chainsSurviveAKilledTaskAndAKilledSubmitter() throws Exception {
        Path analysis = Varve.smallAnalysis(folder);
        Path run = folder.resolve("a run's folder");
        Process submitter = Varve.start(
                folder,
                Varve.launcher(),
                "date",
                analysis,
                "--out",
                run,
                "--executor",
                "slurm",
                "--sbatch=--comment=site --time=10");
        Varve.await(() -> running().size() == 2);
        String victim = running().get(0);
        assertThat(victim).endsWith(" site");
        submitter.destroyForcibly().waitFor();
        assertThat(Varve.execute(folder, "scancel", victim.split(" ", 2)[0]).status())
                .isZero();
        Varve.json("resume", run);
        assertThat(run.resolve("chain-1.log")).hasContent(Varve.referenceChain(analysis));
        assertThat(Folders.files(run.resolve("slurm")))
                .anyMatch(file -> file.endsWith("1.log"))
                .noneMatch(file -> file.endsWith("state.bin"));
    }

    @Test
    void aTaskThatIsKilledInMidRunGoesOnFromItsSnapshot() throws Exception {
        List<Object> study = List.of(
                "sensitivity", Varve.smallAnalysis(folder), "--vary", "clock=strict", "--ess", 12_000, "--prior-only");
        Path run = folder.resolve("slurm");
        CompletableFuture<Varve.Outcome> remote =
                CompletableFuture.supplyAsync(() -> Varve.json(study, "--out", run, "--executor", "slurm"));
        Varve.await(() -> remote.isDone()
                || (Files.exists(run)
                        && Folders.files(run).stream()
                                .anyMatch(file -> file.endsWith("0/run/all/snapshot/state.bin"))));
        Varve.execute(
                folder,
                "scancel",
                "--signal=KILL",
                "--full",
                running().stream()
                        .filter(line -> line.contains("_0 "))
                        .findFirst()
                        .orElseThrow()
                        .split(" ", 2)[0]);
        assertThat(remote.get().err()).contains("goes on from its snapshot");
        assertThat(remote.get().at("ages"))
                .isEqualTo(Varve.json(study, "--out", folder.resolve("local")).at("ages"));
    }

    @Test
    void stonesGiveTheLocalResult() {
        Varve.smallAnalysis(folder);
        List<Object> evidence = List.of(
                "evidence",
                "--alignment",
                folder.resolve("a.fasta"),
                "--set",
                "substitution=JC",
                "--heated",
                0,
                "--seed",
                1);
        Path run = folder.resolve("slurm");
        assertThat(Varve.json(evidence, "--out", run, "--executor", "slurm").at("analyses"))
                .isEqualTo(
                        Varve.json(evidence, "--out", folder.resolve("local")).at("analyses"));
        assertThat(Folders.files(run.resolve("slurm"))).anyMatch(file -> file.endsWith("8.log"));
    }

    @Test
    void optionsThatSlurmRefusesAreBadInput() {
        assertThat(Varve.refusal(
                        "date",
                        Varve.smallAnalysis(folder),
                        "--out",
                        folder.resolve("run"),
                        "--executor",
                        "slurm",
                        "--sbatch=--partition=none"))
                .contains("Slurm refused", "partition");
    }
}
