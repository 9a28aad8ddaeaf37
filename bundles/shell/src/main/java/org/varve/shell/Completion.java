package org.varve.shell;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jline.builtins.Completers;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.varve.api.Provider;
import org.varve.api.command.BundleManager;
import org.varve.api.command.Command;
import org.varve.api.command.CommandRunner;
import org.varve.api.density.DensityFamily;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.ClockModel;
import org.varve.api.sampling.Executor;
import org.varve.api.trees.EvidenceEstimator;

/** Completes commands, options, bundles, density families and paths, from what is installed at the time. */
record Completion(
        Interpreter interpreter,
        Supplier<CommandRunner> runner,
        Supplier<BundleManager> bundles,
        Supplier<Path> directory)
        implements Completer {
    private static final Map<String, Class<? extends Provider>> NAMED =
            Map.of("--backend", LikelihoodBackend.class, "--executor", Executor.class, "--clock", ClockModel.class);

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        List<String> before = line.words().subList(0, line.wordIndex()).stream()
                .map(word -> word.replaceFirst("^varve:", ""))
                .toList();
        Consumer<Stream<String>> offer = words -> words.map(Candidate::new).forEach(candidates::add);
        if (before.isEmpty() || before.equals(List.of("help"))) {
            offer.accept(Stream.concat(interpreter.names().stream(), Stream.of("exit", "lb"))
                    .map(name -> line.word().startsWith("varve:") ? "varve:" + name : name));
            return;
        }
        List<Command> commands = runner.get().installed(Command.class).stream()
                .filter(command -> command.name().split(" ", 2)[0].equals(before.get(0)))
                .toList();
        String last = before.get(before.size() - 1);
        Class<? extends Provider> named =
                before.get(0).equals("evidence") && last.equals("--method") ? EvidenceEstimator.class : NAMED.get(last);
        if (before.size() == 1 && commands.size() > 1) {
            offer.accept(commands.stream().map(command -> command.name().split(" ", 2)[1]));
        } else if (line.word().startsWith("-")) {
            offer.accept(Stream.concat(
                    Stream.of("--use", "--json", "--help"),
                    commands.stream()
                            .filter(command -> String.join(" ", before).startsWith(command.name()))
                            .flatMap(command -> command.parameters().stream())
                            .map(parameter -> parameter.location().file())
                            .filter(name -> name.startsWith("--"))));
        } else if (named != null) {
            offer.accept(runner.get().installed(named).stream().map(Provider::name));
        } else if (before.size() == 1
                && Set.of("update", "swap", "stop", "start", "uninstall").contains(last)) {
            offer.accept(bundles.get().names().stream());
        } else if (before.get(0).equals("density") || line.word().startsWith("priors.")) {
            // A family may follow a key, or stand inside a mixture.
            String start = line.word().replaceFirst("[A-Za-z0-9_]*$", "");
            runner.get()
                    .installed(DensityFamily.class)
                    .forEach(family -> candidates.add(
                            new Candidate(start + family.name() + "(", family.name(), null, null, null, null, false)));
        } else {
            new Completers.FilesCompleter(directory).complete(reader, line, candidates);
        }
    }
}
