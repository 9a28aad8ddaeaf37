package org.varve.setup;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Job;
import org.varve.api.Provider;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.density.DensityFamily;

/** Writes a script that completes Varve's words in bash and zsh. */
@Component
public final class CompletionCommand implements Command {
    private static final String SCRIPT = """
            if [ -n "${ZSH_VERSION:-}" ]; then autoload -U +X bashcompinit && bashcompinit; fi
            _varve() {
              local word=${COMP_WORDS[COMP_CWORD]} words=
              if [ "$COMP_CWORD" -eq 1 ]; then
                words='%s'
              else
                case "${COMP_WORDS[1]} ${COMP_WORDS[2]} " in
            %s    esac
                if [ "${COMP_WORDS[1]}" = density ]; then words="$words %s"; fi
                if [[ $word != -* && $words == *--* && ${COMP_WORDS[1]} != density ]]; then words=; fi
              fi
              COMPREPLY=($(compgen -W "$words" -- "$word"))
            }
            complete -o default -F _varve varve ./varve
            """;

    @Override
    public String name() {
        return "completion";
    }

    @Override
    public String description() {
        return "Write completion for bash or zsh. Load it with: eval \"$(varve completion)\"";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of();
    }

    /** A plug-in chooses its own names, and only plain ones may enter a script. */
    private static String plain(Stream<String> words) {
        return words.filter(word -> word.matches("[\\w-]+")).distinct().collect(Collectors.joining(" "));
    }

    @Override
    public Report run(Arguments arguments, Job job) {
        List<Command> commands = job.installed(Command.class).stream()
                .filter(command -> command.name().matches("[\\w -]+"))
                .toList();
        StringBuilder cases = new StringBuilder();
        BiConsumer<String, Stream<String>> add =
                (start, words) -> cases.append("      '" + start + " '*) words='" + plain(words) + "' ;;\n");
        commands.forEach(command -> add.accept(
                command.name(),
                Stream.concat(
                        command.parameters().stream()
                                .map(parameter -> parameter.location().file())
                                .filter(name -> name.startsWith("--")),
                        Stream.of("--use", "--json", "--help"))));
        commands.stream()
                .map(command -> command.name().split(" ", 2))
                .filter(words -> words.length == 2)
                .collect(Collectors.groupingBy(words -> words[0], TreeMap::new, Collectors.toList()))
                .forEach((group, members) -> add.accept(group, members.stream().map(words -> words[1])));
        String script = SCRIPT.formatted(
                plain(Stream.concat(
                        commands.stream().map(command -> command.name().split(" ", 2)[0]),
                        Stream.of("help", "shell", "serve"))),
                cases,
                plain(job.installed(DensityFamily.class).stream().map(Provider::name)));
        return new Report(Map.of("script", script), script);
    }
}
