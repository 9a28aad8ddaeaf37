package org.varve.runtime;

import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.spi.ToolProvider;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Report;
import org.varve.support.Json;
import org.varve.support.Providers;
import org.varve.support.Spelling;
import org.varve.support.TextTable;

/** Runs one command line, and turns its outcome into text and an exit status. */
@Component(service = ToolProvider.class)
public final class Dispatcher implements ToolProvider {
    private static final int DONE = 0;
    private static final int FAILED = 1;
    private static final int BAD_INPUT = 2;
    private static final int NOT_CONVERGED = 3;

    private final BundleContext context;

    @Activate
    public Dispatcher(BundleContext context) {
        this.context = context;
    }

    @Override
    public String name() {
        return "varve";
    }

    @Override
    public int run(PrintWriter out, PrintWriter err, String... words) {
        TerminalJob job = new TerminalJob(new Catalogue(context), err);
        String message;
        int status = FAILED;
        try {
            return dispatch(List.of(words), job, out);
        } catch (InputException e) {
            message = e.getMessage();
            status = BAD_INPUT;
        } catch (InvalidPathException e) {
            message = Spelling.quote(e.getInput()) + " is not a path: " + e.getReason() + ".";
            status = BAD_INPUT;
        } catch (OutOfMemoryError e) {
            message = "Varve ran out of memory.\n  Allow it more, for example with VARVE_JAVA_OPTS=-Xmx16g.";
        } catch (RuntimeException e) {
            message = e.getMessage() == null ? e.toString() : e.getMessage();
            if (System.getenv("VARVE_DEBUG") != null) {
                e.printStackTrace(err);
            }
        } finally {
            job.clearProgress();
            out.flush();
        }
        err.println("error: " + TerminalJob.printable(String.valueOf(message)));
        return status;
    }

    private int dispatch(List<String> words, TerminalJob job, PrintWriter out) {
        String first = words.isEmpty() ? "help" : words.get(0);
        if (first.equals("--version")) {
            out.println("varve " + context.getBundle().getVersion());
            return DONE;
        }
        if (Set.of("help", "--help", "-h").contains(first)) {
            out.print(words.size() > 1 ? help(job, words.subList(1, words.size())) : overview(job, ""));
            return words.isEmpty() ? BAD_INPUT : DONE;
        }
        if (words.size() == 2 && Set.of("--help", "-h").contains(words.get(1))) {
            out.print(help(job, List.of(first)));
            return DONE;
        }
        Command command = command(job, words);
        CommandSyntax syntax = new CommandSyntax(command);
        Arguments arguments = syntax.parse(words.subList(command.name().contains(" ") ? 2 : 1, words.size()));
        if (arguments.has(CommandSyntax.HELP)) {
            out.print(syntax.help());
            return DONE;
        }
        // A faulty value must stop the command before it has done anything.
        command.parameters().forEach(arguments::all);
        Report report = command.run(arguments, job);
        job.clearProgress();
        if (arguments.has(CommandSyntax.JSON)) {
            Map<String, Object> data = new LinkedHashMap<>(report.data());
            data.put("notes", job.notices());
            out.print(Json.write(data));
        } else {
            out.print(TerminalJob.printable(report.text()));
        }
        return report.converged() ? DONE : NOT_CONVERGED;
    }

    /** Some commands come in groups, and have two words for a name. */
    private static boolean isGroup(Job job, String word) {
        return job.installed(Command.class).stream()
                .anyMatch(command -> command.name().startsWith(word + " "));
    }

    private static Command command(Job job, List<String> words) {
        int length = words.size() > 1 && isGroup(job, words.get(0)) ? 2 : 1;
        return Providers.named(job, Command.class, String.join(" ", words.subList(0, length)), "command");
    }

    private static String help(Job job, List<String> words) {
        return words.size() == 1 && isGroup(job, words.get(0))
                ? overview(job, words.get(0) + " ")
                : new CommandSyntax(command(job, words)).help();
    }

    private static String overview(Job job, String prefix) {
        TextTable commands = new TextTable("Commands:", "");
        job.installed(Command.class).stream()
                .filter(command -> command.name().startsWith(prefix))
                .forEach(command -> commands.add("  " + command.name(), command.description()));
        return "Usage: varve COMMAND [OPTIONS]\nDates evolutionary trees from sequences and fossils.\n\n"
                + commands.aligned() + "\n'varve COMMAND --help' shows a command's options.\n";
    }
}
