package org.varve.runtime;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.varve.api.InputException;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.runs.RunOptions;
import org.varve.text.Spelling;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** A command's syntax and help, derived from its declared parameters. */
final class CommandSyntax {
    static final Parameter<Boolean> JSON = Parameter.flag("json", "Write one JSON object to standard output.");
    static final Parameter<Boolean> HELP = Parameter.flag("help", "Show this help.");

    private final Map<String, ArgSpec> specs = new LinkedHashMap<>();
    private final CommandLine parser;

    CommandSyntax(Command command) {
        CommandSpec spec = CommandSpec.create().name("varve " + command.name());
        spec.usageMessage()
                .description(literal(command.description()))
                .sortOptions(false)
                .abbreviateSynopsis(true)
                .width(100);
        spec.interpolateVariables(false);
        Stream.of(
                        command.parameters(),
                        takesChoices(command) ? List.of(RunOptions.USE) : List.<Parameter<?>>of(),
                        List.of(JSON, HELP))
                .<Parameter<?>>flatMap(List::stream)
                .forEach(parameter -> {
                    ArgSpec argument = specify(parameter);
                    specs.put(parameter.name(), argument);
                    spec.add(argument);
                });
        parser = new CommandLine(spec).setExpandAtFiles(false).setSeparator("=");
    }

    /** A plug-in's command may have an option of that name, with its own meaning. */
    static boolean takesChoices(Command command) {
        return command.parameters().stream()
                .noneMatch(parameter -> parameter.name().equals(RunOptions.USE.name()));
    }

    private static ArgSpec specify(Parameter<?> parameter) {
        String description = parameter.description();
        OptionSpec.Builder option = (parameter.equals(HELP)
                        ? OptionSpec.builder("-h", "--help")
                        : OptionSpec.builder("--" + parameter.name()))
                .description(description);
        return switch (parameter.kind()) {
            case OPERAND ->
                PositionalParamSpec.builder()
                        .index("0")
                        .arity("0..1")
                        .type(String.class)
                        .paramLabel(parameter.label())
                        .description(description)
                        .build();
            case OPERANDS ->
                PositionalParamSpec.builder()
                        .index("0..*")
                        .arity("0..*")
                        .type(List.class)
                        .auxiliaryTypes(String.class)
                        .paramLabel(parameter.label())
                        .description(description)
                        .build();
            case FLAG -> option.type(boolean.class).arity("0").build();
            case OPTION ->
                option.type(String.class).paramLabel(parameter.label()).build();
            case REPEATED, LIST ->
                option.type(List.class)
                        .auxiliaryTypes(String.class)
                        .arity(parameter.kind() == Parameter.Kind.LIST ? "1..*" : "1")
                        .paramLabel(parameter.label())
                        .build();
        };
    }

    /** picocli reads a command's description, though no option's, as a format string. */
    private static String literal(String text) {
        return text.replace("%", "%%");
    }

    Arguments parse(List<String> words) {
        try {
            parser.parseArgs(words.toArray(String[]::new));
        } catch (CommandLine.ParameterException e) {
            List<String> options =
                    specs.keySet().stream().map(name -> "--" + name).toList();
            String hint = e instanceof CommandLine.UnmatchedArgumentException unmatched && unmatched.isUnknownOption()
                    ? Spelling.nearest(unmatched.getUnmatched().get(0), options)
                            .map(name -> "Did you mean " + name + "? ")
                            .orElse("")
                    : "";
            throw new InputException(e.getMessage() + ".", hint + "See: " + parser.getCommandName() + " --help");
        }
        Map<String, List<String>> given = new HashMap<>();
        specs.forEach((name, spec) -> {
            if (!spec.originalStringValues().isEmpty()) {
                given.put(name, List.copyOf(spec.originalStringValues()));
            }
        });
        return new Arguments(given);
    }

    String help() {
        return parser.getUsageMessage(CommandLine.Help.Ansi.OFF);
    }
}
