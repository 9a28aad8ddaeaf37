package org.varve.server;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.varve.api.Job;
import org.varve.api.Provider;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.CommandRunner;
import org.varve.api.command.Console;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.runs.AnalysisOptions;
import org.varve.runs.RunOptions;

/** A runner of one command, which has the options of an analysis, written as {@code --name=value}, and does what a test says. */
record FakeRunner(BiFunction<List<String>, Console, CommandRunner.Outcome> work) implements CommandRunner, Command {
    static Outcome outcome(int status, String error) {
        return new Outcome(status, "", error, Map.of(), Optional.empty());
    }

    static ServerSettings settings(Path data) {
        return ServerSettings.of(ServerSettings.arguments(Map.of("data", data, "jobs", 2)));
    }

    @Override
    public Outcome run(List<String> words, Console console) {
        return work.apply(words, console);
    }

    @Override
    public Request parse(List<String> words) {
        Map<String, List<String>> given = new HashMap<>();
        for (String word : words.subList(1, words.size())) {
            String[] parts = word.startsWith("--")
                    ? word.substring(2).split("=", 2)
                    : new String[] {AnalysisOptions.ANALYSIS.name(), word};
            given.computeIfAbsent(parts[0], key -> new ArrayList<>()).add(parts[1]);
        }
        return new Request(this, new Arguments(given));
    }

    @Override
    public <T extends Provider> List<T> installed(Class<T> service) {
        return List.of();
    }

    @Override
    public String name() {
        return "date";
    }

    @Override
    public String description() {
        return "";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return Stream.of(AnalysisOptions.ALL, RunOptions.ON_RESUME, List.<Parameter<?>>of(RunOptions.OUT))
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public Report run(Arguments arguments, Job job) {
        throw new UnsupportedOperationException();
    }
}
