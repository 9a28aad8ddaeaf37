package org.varve.server;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.varve.api.InputException;
import org.varve.api.command.CommandRunner;
import org.varve.api.command.Parameter;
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
                    "GET /api/commands lists those that it does.");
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
                request.arguments()
                        .words()
                        .getOrDefault(option.name(), List.of())
                        .forEach(value -> own.add(option.location() + "=" + value));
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
