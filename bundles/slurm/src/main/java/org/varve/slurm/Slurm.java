package org.varve.slurm;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.varve.api.InputException;
import org.varve.runs.SafeFiles;

/**
 * Slurm's own commands, for the batch in one folder. Jobs are known by name, so one that was submitted just before a crash
 * is still found. The folder lists the clusters that were given tasks, since a queue shows only its own.
 */
record Slurm(String jobName, Path batch, Function<List<String>, Answer> shell) {
    /** Stands for the cluster that no option names. */
    private static final String LOCAL = "";

    private static final String CLUSTERS = "clusters";
    private static final Pattern CLUSTERS_OPTION = Pattern.compile("--clusters?=(.+)");
    private static final Pattern SUBMITTED = Pattern.compile("(?m)^\\d+;(\\S+)$");

    /** What a command printed. */
    record Answer(boolean succeeded, String text) {}

    Slurm(String jobName, Path batch) {
        this(jobName, batch, Slurm::ask);
    }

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

    void submit(Collection<Integer> indices, List<String> siteOptions, List<String> scriptAndArguments) {
        List<String> command = new ArrayList<>(List.of("sbatch", "--parsable", "--requeue", "--open-mode=append"));
        command.addAll(siteOptions);
        command.addAll(List.of(
                "--job-name=" + jobName,
                "--chdir=" + batch,
                "--output=%a.log",
                "--array=" + indices.stream().map(String::valueOf).collect(Collectors.joining(","))));
        command.addAll(scriptAndArguments);
        Set<String> earlier = recorded();
        String named = siteOptions.stream()
                .flatMap(option -> CLUSTERS_OPTION.matcher(option).results())
                .map(match -> match.group(1))
                .reduce(LOCAL, (first, last) -> last);
        remember(earlier, Stream.of(named));
        Answer answer = shell.apply(command);
        if (!answer.succeeded) {
            remember(earlier, Stream.empty());
            throw new InputException(
                    "Slurm refused the tasks: " + answer.text,
                    "Nothing is lost. Go on with 'varve resume', and give it the site's options with --sbatch.");
        }
        // Slurm says which cluster it chose, also where the environment named it.
        remember(
                earlier,
                Stream.of(SUBMITTED
                        .matcher(answer.text)
                        .results()
                        .map(match -> match.group(1))
                        .findFirst()
                        .orElse(named)));
    }

    private void remember(Set<String> earlier, Stream<String> more) {
        SafeFiles.replace(
                batch.resolve(CLUSTERS),
                Stream.concat(earlier.stream(), more)
                        .distinct()
                        .map(cluster -> cluster + "\n")
                        .collect(Collectors.joining()));
    }

    private Set<String> recorded() {
        try {
            return new TreeSet<>(
                    Files.exists(batch.resolve(CLUSTERS)) ? Files.readAllLines(batch.resolve(CLUSTERS)) : List.of());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<Answer> askEachCluster(String... command) {
        Set<String> clusters = recorded();
        return (clusters.isEmpty() ? Set.of(LOCAL) : clusters)
                .stream()
                        .map(cluster -> shell.apply(Stream.concat(
                                        Stream.of(command),
                                        cluster.equals(LOCAL) ? Stream.empty() : Stream.of("--clusters=" + cluster))
                                .toList()))
                        .toList();
    }

    /** The array indices that are waiting or running; empty if a controller did not answer. */
    Optional<Set<Integer>> live() {
        List<Answer> answers =
                askEachCluster("squeue", "--noheader", "--all", "--array", "--name=" + jobName, "--format=%K");
        return answers.stream().allMatch(Answer::succeeded)
                ? Optional.of(answers.stream()
                        .flatMap(answer -> answer.text.lines())
                        .filter(line -> line.matches("\\d{1,9}"))
                        .map(Integer::valueOf)
                        .collect(Collectors.toSet()))
                : Optional.empty();
    }

    void cancel() {
        askEachCluster("scancel", "--name=" + jobName);
    }
}
