package org.varve.server;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.varve.api.InputException;
import org.varve.api.command.CommandRunner;
import org.varve.api.command.Parameter;
import org.varve.runs.AnalysisOptions;
import org.varve.runs.Folders;
import org.varve.runs.RunOptions;
import org.varve.runs.RunRecord;
import org.varve.text.Spelling;

/** A client's command line, held to what the server allows. */
record JobCommand(CommandRunner.Request request, List<String> words, ServerSettings settings) {
    static JobCommand of(List<String> words, CommandRunner runner, ServerSettings settings) {
        CommandRunner.Request request = runner.parse(words);
        if (!request.command().isServed()) {
            throw new InputException(
                    "The server does not offer "
                            + Spelling.quote(request.command().name()) + ".",
                    "Choose one of those that the page, or GET /api/commands, lists.");
        }
        JobCommand command = new JobCommand(request, words, settings);
        for (Parameter<?> parameter : request.command().parameters()) {
            if (request.arguments().has(parameter)
                    && (isFolder(parameter)
                            || parameter.equals(RunOptions.EXECUTOR)
                            || parameter.equals(RunOptions.SBATCH))) {
                throw new InputException("The server sets " + parameter.location() + " itself.", "Leave it out.");
            }
        }
        if (request.arguments().find(RunOptions.THREADS).orElse(1) > settings.threads()) {
            throw new InputException(
                    "A job may have at most " + settings.threads() + " threads here.", "Leave out --threads.");
        }
        return command;
    }

    private static boolean isFolder(Parameter<?> parameter) {
        return parameter.name().equals(RunOptions.OUT.name())
                && parameter.label().equals(RunOptions.OUT.label());
    }

    /** What was given, under each parameter's name as it is written. A flag has no values. */
    Map<String, List<String>> given() {
        Map<String, List<String>> given = new LinkedHashMap<>();
        Stream.concat(request.command().parameters().stream(), Stream.of(RunOptions.USE))
                .filter(request.arguments()::has)
                .forEach(parameter -> given.put(parameter.location().file(), values(parameter)));
        return given;
    }

    private List<String> values(Parameter<?> parameter) {
        return parameter.kind() == Parameter.Kind.FLAG
                ? List.of()
                : request.arguments().words().getOrDefault(parameter.name(), List.of());
    }

    /** The line that checks this command's analysis; empty if it names none. */
    Optional<List<String>> checkLine() {
        if (!request.command().parameters().containsAll(List.of(AnalysisOptions.ANALYSIS, AnalysisOptions.SET))
                || Stream.of(AnalysisOptions.ANALYSIS, AnalysisOptions.ALIGNMENT, AnalysisOptions.CALIBRATIONS)
                        .noneMatch(request.arguments()::has)) {
            return Optional.empty();
        }
        List<String> line = new ArrayList<>(List.of("check"));
        for (Parameter<?> parameter : AnalysisOptions.ALL) {
            String name = parameter.location().file();
            if (parameter.kind() == Parameter.Kind.FLAG && request.arguments().has(parameter)) {
                line.add(name);
            }
            values(parameter).forEach(value -> line.add(name.startsWith("--") ? name + "=" + value : value));
        }
        // This command has no clock, whatever the analysis says.
        if (request.command().name().equals("infer")) {
            line.removeIf(word -> word.matches("(?s)--set=(?:model\\.)?clock=.*"));
            line.add("--set=model.clock=none");
        }
        return Optional.of(line);
    }

    /** The line to run now. The server's options also overrule any in the analysis file. */
    List<String> line(Path directory) {
        List<Parameter<?>> declared = request.command().parameters();
        List<String> own = new ArrayList<>();
        if (declared.contains(RunOptions.THREADS) && !request.arguments().has(RunOptions.THREADS)) {
            own.add("--threads=" + settings.threads());
        }
        own.addAll(declared.contains(RunOptions.EXECUTOR) ? settings.executorWords() : List.of());
        Path results = directory.resolve(ServerJob.RESULTS);
        if (Files.exists(results.resolve(RunRecord.FILE))) {
            // A run's record leaves out what belongs to one sitting.
            for (Parameter<?> option : List.of(RunOptions.THREADS, RunOptions.MAX_TIME)) {
                values(option).forEach(value -> own.add(option.location() + "=" + value));
            }
            return Stream.concat(Stream.of("resume", ServerJob.RESULTS), own.stream())
                    .toList();
        }
        // Whatever is there is from a start that was cut before it recorded a run.
        Folders.delete(results);
        if (declared.stream().anyMatch(JobCommand::isFolder)) {
            own.add("--out=" + ServerJob.RESULTS);
        }
        // They go first, since a client's "--" would turn later options into operands.
        List<String> line = new ArrayList<>(words);
        line.addAll(request.command().name().contains(" ") ? 2 : 1, own);
        return line;
    }
}
