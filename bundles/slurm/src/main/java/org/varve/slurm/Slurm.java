package org.varve.slurm;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.varve.api.InputException;

/** Slurm's own commands. Jobs are known by name, so one that was submitted just before a crash is still found. */
record Slurm(String jobName) {
    private record Answer(boolean succeeded, String text) {}

    private static Answer ask(List<String> command) {
        try {
            ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
            // Defaults for squeue could hide a job, or change its lines.
            builder.environment().keySet().removeIf(name -> name.startsWith("SQUEUE_") || name.startsWith("SCANCEL_"));
            Process process = builder.start();
            String text = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            return new Answer(process.onExit().join().exitValue() == 0, text.strip());
        } catch (IOException e) {
            throw new InputException(
                    command.get(0) + " cannot be run here (" + e.getMessage() + ").",
                    "Submit from a node that has Slurm's commands, or use --executor local.");
        }
    }

    void submit(Path batch, Collection<Integer> indices, List<String> siteOptions, List<String> scriptAndArguments) {
        List<String> command = new ArrayList<>(List.of("sbatch", "--parsable", "--requeue", "--open-mode=append"));
        command.addAll(siteOptions);
        command.addAll(List.of(
                "--job-name=" + jobName,
                "--chdir=" + batch,
                "--output=%a.log",
                "--array=" + indices.stream().map(String::valueOf).collect(Collectors.joining(","))));
        command.addAll(scriptAndArguments);
        Answer answer = ask(command);
        if (!answer.succeeded) {
            throw new InputException(
                    "Slurm refused the tasks: " + answer.text,
                    "Nothing is lost. Go on with 'varve resume', and give it the site's options with --sbatch.");
        }
    }

    /** The array indices that are waiting or running; empty if the controller did not answer. */
    Optional<Set<Integer>> live() {
        Answer answer = ask(List.of("squeue", "--noheader", "--all", "--array", "--name=" + jobName, "--format=%K"));
        return answer.succeeded
                ? Optional.of(answer.text
                        .lines()
                        .filter(line -> line.matches("\\d{1,9}"))
                        .map(Integer::valueOf)
                        .collect(Collectors.toSet()))
                : Optional.empty();
    }

    void cancel() {
        ask(List.of("scancel", "--name=" + jobName));
    }
}
