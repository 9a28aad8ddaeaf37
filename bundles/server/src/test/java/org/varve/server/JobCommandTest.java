package org.varve.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.InputException;
import org.varve.runs.SafeFiles;

class JobCommandTest {
    @TempDir
    Path folder;

    private JobCommand command(String... words) {
        return JobCommand.of(
                List.of(words),
                new FakeRunner((line, console) -> FakeRunner.outcome(0, "")),
                FakeRunner.settings(folder));
    }

    @Test
    void theServersOptionsGoFirstAndARestartKeepsTheTimeLimit() {
        JobCommand command = command("date", "a.toml", "--max-time=8s");
        assertThat(command.line(folder))
                .containsExactly("date", "--threads=2", "--executor=local", "--out=results", "a.toml", "--max-time=8s");
        SafeFiles.replace(folder.resolve("results/run.json"), "{}");
        assertThat(command.line(folder))
                .containsExactly("resume", "results", "--threads=2", "--executor=local", "--max-time=8s");
    }

    @Test
    void aCheckTakesTheAnalysisAndLeavesTheRunsOptions() {
        JobCommand command = command("date", "a.toml", "--ess=50", "--set=clock=strict", "--prior-only=true");
        assertThat(command.checkLine()).contains(List.of("check", "a.toml", "--set=clock=strict", "--prior-only"));
        assertThat(command.given()).containsEntry("--ess", List.of("50")).containsEntry("--prior-only", List.of());
        assertThat(command("date", "--ess=50").checkLine()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--out=x", "--executor=slurm", "--sbatch=--mem=1G", "--threads=3"})
    void whatTheServerSetsIsRefused(String option) {
        assertThatThrownBy(() -> command("date", "a.toml", option)).isInstanceOf(InputException.class);
    }
}
