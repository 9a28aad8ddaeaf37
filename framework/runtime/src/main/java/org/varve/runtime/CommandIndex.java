package org.varve.runtime;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Provider;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.CommandRunner;
import org.varve.api.density.DensityFamily;
import org.varve.text.Spelling;
import org.varve.text.TextTable;

/** Finds commands by their words, and says how they are used. Some come in groups, and have two words for a name. */
record CommandIndex(Job job, Map<String, String> extensions) {
    private Map<String, String> descriptions() {
        Map<String, String> all = new TreeMap<>(extensions);
        job.installed(Command.class).forEach(command -> all.put(command.name(), command.description()));
        return all;
    }

    private boolean isGroup(String word) {
        return descriptions().keySet().stream().anyMatch(name -> name.startsWith(word + " "));
    }

    Command command(List<String> words) {
        String name = String.join(
                " ", words.subList(0, Math.min(words.size(), !words.isEmpty() && isGroup(words.get(0)) ? 2 : 1)));
        return job.lease(Command.class, name)
                .orElseThrow(() -> new InputException(
                        "There is no command named " + Spelling.quote(name) + ".",
                        Spelling.suggest(
                                name,
                                descriptions().keySet().stream()
                                        .filter(known -> !isGroup(name) || known.startsWith(name))
                                        .toList())));
    }

    /** A faulty value must stop a command before it has done anything. */
    CommandRunner.Request parse(List<String> words) {
        Command command = command(words);
        Arguments arguments =
                new CommandSyntax(command).parse(words.subList(command.name().contains(" ") ? 2 : 1, words.size()));
        if (!arguments.has(CommandSyntax.HELP)) {
            command.parameters().forEach(arguments::all);
            arguments = CommandSyntax.takesChoices(command) ? Choices.check(arguments, job) : arguments;
        }
        return new CommandRunner.Request(command, arguments);
    }

    /** The help for a command, for a group or, without words, for all. */
    String help(List<String> words) {
        if (words.size() > 1 || (words.size() == 1 && !isGroup(words.get(0)))) {
            Command command = command(words);
            String families = command.name().equals("density")
                    ? "\nInstalled families: "
                            + job.installed(DensityFamily.class).stream()
                                    .map(Provider::name)
                                    .collect(Collectors.joining(", "))
                            + "\n"
                    : "";
            return new CommandSyntax(command).help() + families;
        }
        TextTable commands = new TextTable("Commands:", "");
        descriptions().forEach((name, description) -> {
            if (words.isEmpty() || name.startsWith(words.get(0) + " ")) {
                commands.add("  " + name, description);
            }
        });
        return "Usage: varve COMMAND [OPTIONS]\nDates evolutionary trees from sequences and fossils.\n\n"
                + commands.aligned() + "\n'varve COMMAND --help' shows a command's options.\n";
    }
}
