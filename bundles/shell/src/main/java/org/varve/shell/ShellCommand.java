package org.varve.shell;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.felix.gogo.jline.Posix;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.CommandSession;
import org.jline.reader.Completer;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.impl.DumbTerminal;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.BundleManager;
import org.varve.api.command.Command;
import org.varve.api.command.CommandRunner;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;

/** Gogo on JLine. When its input is no terminal it runs a script, and ends with the status of the last line that failed. */
@Component
public final class ShellCommand implements Command {
    private final BundleContext context;
    private final CommandProcessor processor;

    @Activate
    public ShellCommand(BundleContext context, @Reference CommandProcessor processor) {
        this.context = context;
        this.processor = processor;
    }

    @Override
    public String name() {
        return "shell";
    }

    @Override
    public String description() {
        return "Open the Felix shell, with background jobs and live bundles.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of();
    }

    @Override
    public boolean isServed() {
        return false;
    }

    /** The runtime is looked up each time, since it too can be replaced. */
    private <T> Supplier<T> current(Class<T> service) {
        return () -> Optional.ofNullable(context.getServiceReference(service))
                .map(context::getService)
                .orElseThrow(() -> new IllegalStateException(
                        "The runtime bundle is stopped. Start it with: felix:start, and its number from lb"));
    }

    @Override
    public Report run(Arguments arguments, Job job) {
        boolean interactive = Boolean.getBoolean("varve.interactive");
        PrintStream bytes = new PrintStream(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8);
        PrintStream errorBytes =
                new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8);
        PrintWriter out = new PrintWriter(bytes, true, StandardCharsets.UTF_8);
        PrintWriter err = new PrintWriter(errorBytes, true, StandardCharsets.UTF_8);
        try (Terminal terminal = interactive
                        ? TerminalBuilder.builder()
                                .system(true)
                                .jna(false)
                                .jansi(false)
                                .encoding(StandardCharsets.UTF_8)
                                .build()
                        : new DumbTerminal(InputStream.nullInputStream(), bytes);
                CommandSession session = processor.createSession(InputStream.nullInputStream(), bytes, errorBytes)) {
            session.put(".terminal", terminal);
            session.currentDir(job.directory());
            Jobs jobs = new Jobs(current(CommandRunner.class), session::currentDir, err, interactive);
            try (Interpreter interpreter = new Interpreter(
                    context,
                    session,
                    current(CommandRunner.class),
                    current(BundleManager.class),
                    jobs,
                    out,
                    err,
                    new Posix(processor))) {
                if (!interactive) {
                    return new Report(Map.of(), "", script(interpreter, jobs, out));
                }
                if (terminal.getWidth() == 0) {
                    // Some remote terminals report no size, and JLine would draw nothing in them.
                    terminal.setSize(new Size(80, 24));
                }
                terminal.handle(Terminal.Signal.INT, signal -> jobs.interrupt());
                converse(
                        reader(
                                terminal,
                                new Completion(
                                        interpreter,
                                        current(CommandRunner.class),
                                        current(BundleManager.class),
                                        session::currentDir)),
                        interpreter,
                        jobs,
                        out);
                return new Report(Map.of(), "");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private LineReader reader(Terminal terminal, Completer completer) {
        DefaultParser literal = new DefaultParser();
        literal.setEscapeChars(new char[0]);
        // History is kept beside the user's plug-ins. Its expansion of ! and \ would change what was typed.
        return LineReaderBuilder.builder()
                .terminal(terminal)
                .parser(literal)
                .completer(completer)
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.INSERT_TAB, false)
                .variable(
                        LineReader.HISTORY_FILE,
                        Path.of(context.getProperty("varve.plugins")).resolveSibling("history"))
                .build();
    }

    private static boolean ends(String line) {
        return Set.of("exit", "quit").contains(line.strip());
    }

    private static int script(Interpreter interpreter, Jobs jobs, PrintWriter out) throws IOException {
        BufferedReader lines = new BufferedReader(
                new InputStreamReader(new FileInputStream(FileDescriptor.in), StandardCharsets.UTF_8));
        int worst = CommandRunner.DONE;
        for (String line = lines.readLine(); line != null && !ends(line); line = lines.readLine()) {
            int status = interpreter.execute(line);
            worst = status == CommandRunner.DONE ? worst : status;
        }
        int status = jobs.finish(false, out);
        return status == CommandRunner.DONE || status == CommandRunner.CANCELLED ? worst : status;
    }

    private static void converse(LineReader reader, Interpreter interpreter, Jobs jobs, PrintWriter out) {
        out.println("'help' lists the commands, Tab completes, and 'exit' leaves.");
        for (String line = ""; !ends(line); ) {
            interpreter.execute(line);
            jobs.announce(out);
            try {
                line = reader.readLine("varve> ");
            } catch (UserInterruptException e) {
                line = "";
            } catch (EndOfFileException e) {
                line = "exit";
            }
        }
        jobs.finish(true, out);
    }
}
