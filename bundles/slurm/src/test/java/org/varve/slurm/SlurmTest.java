package org.varve.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A site whose clusters queue tasks and never start them, with the output that Slurm's manual pages describe. */
class SlurmTest {
    @TempDir
    Path folder;

    private final Map<String, String> queues = new HashMap<>();
    private String environment = "";
    private boolean down;

    private static String option(List<String> command, String name, String otherwise) {
        return command.stream()
                .filter(word -> word.startsWith(name))
                .map(word -> word.substring(name.length()))
                .findFirst()
                .orElse(otherwise);
    }

    /** Each call stands for a new process, which knows only the folder. */
    private Slurm slurm() {
        return new Slurm("varve-1", folder, command -> {
            String cluster = option(command, "--clusters=", command.get(0).equals("sbatch") ? environment : "");
            if (down || cluster.equals("mistyped")) {
                return new Slurm.Answer(false, "error: no such cluster");
            }
            return new Slurm.Answer(
                    true,
                    switch (command.get(0)) {
                        case "sbatch" -> {
                            queues.put(cluster, option(command, "--array=", "").replace(',', '\n'));
                            yield "sbatch: a warning\n17" + (cluster.isEmpty() ? "" : ";" + cluster);
                        }
                        case "squeue" -> "CLUSTER: " + cluster + "\n" + queues.getOrDefault(cluster, "");
                        default -> String.valueOf(queues.remove(cluster));
                    });
        });
    }

    @Test
    void tasksAreFoundAndCancelledOnEveryClusterThatHasSome() {
        slurm().submit(List.of(0), List.of(), List.of("task.sh"));
        slurm().submit(List.of(1, 2), List.of("--clusters=smp"), List.of("task.sh"));
        environment = "gpu";
        slurm().submit(List.of(3), List.of(), List.of("task.sh"));
        assertThat(slurm().live()).contains(Set.of(0, 1, 2, 3));
        slurm().cancel();
        assertThat(queues).isEmpty();
    }

    @Test
    void aRefusedClusterIsNotAskedAgain() {
        assertThatThrownBy(() -> slurm().submit(List.of(0), List.of("--clusters=mistyped"), List.of("task.sh")))
                .hasMessageContaining("no such cluster");
        assertThat(slurm().live()).contains(Set.of());
    }

    @Test
    void silenceIsNotAnEmptyQueue() {
        down = true;
        assertThat(slurm().live()).isEmpty();
    }
}
