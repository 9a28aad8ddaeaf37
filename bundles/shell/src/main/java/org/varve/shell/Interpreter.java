package org.varve.shell;

import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.felix.gogo.jline.Posix;
import org.apache.felix.gogo.jline.Procedural;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Converter;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.varve.api.InputException;
import org.varve.api.command.BundleManager;
import org.varve.api.command.Command;
import org.varve.api.command.CommandRunner;
import org.varve.host.TerminalConsole;
import org.varve.text.Spelling;
import org.varve.text.Words;

/** Runs lines through Gogo, but keeps the words of Varve's commands out of reach of its syntax. */
final class Interpreter implements AutoCloseable {
    private static final String SCOPE = "varve";
    private static final List<String> FILE_COMMANDS =
            List.of("cat", "cd", "echo", "grep", "head", "ls", "pwd", "sort", "tail", "wc");

    /** Outside single quotes, Gogo drops a backslash, and runs what is in parentheses. */
    private static final Pattern MANGLED = Pattern.compile("\\\\|[A-Za-z0-9][({]");

    final Builtins builtins;

    private final BundleContext context;
    private final CommandSession session;
    private final Supplier<CommandRunner> runner;
    private final Jobs jobs;
    private final PrintWriter out;
    private final PrintWriter err;
    private final Map<String, ServiceRegistration<?>> functions = new HashMap<>();
    private volatile int status;

    Interpreter(
            BundleContext context,
            CommandSession session,
            Supplier<CommandRunner> runner,
            Supplier<BundleManager> bundles,
            Jobs jobs,
            PrintWriter out,
            PrintWriter err,
            Posix files) {
        this.context = context;
        this.session = session;
        this.runner = runner;
        this.jobs = jobs;
        this.out = out;
        this.err = err;
        builtins = new Builtins(jobs, bundles, name -> session.currentDir().resolve(withHome(name)));
        session.put("SCOPE", SCOPE + ":gogo:felix:*");
        functions.put("", register("gogo", FILE_COMMANDS, files));
        functions.put(" ", register("gogo", List.of("each", "if", "not"), new Procedural()));
    }

    private static String withHome(String word) {
        return word.startsWith("~/") ? System.getProperty("user.home") + word.substring(1) : word;
    }

    @SuppressWarnings("JdkObsolete") // OSGi takes a Dictionary
    private ServiceRegistration<?> register(String scope, List<String> names, Object target) {
        return context.registerService(
                target instanceof org.apache.felix.service.command.Function
                        ? org.apache.felix.service.command.Function.class.getName()
                        : target.getClass().getName(),
                target,
                new Hashtable<>(Map.of(
                        CommandProcessor.COMMAND_SCOPE,
                        scope,
                        CommandProcessor.COMMAND_FUNCTION,
                        names.toArray(String[]::new))));
    }

    /** The first words of all Varve's commands. Each is also a function of Gogo's, from now on. */
    Set<String> names() {
        Set<String> names = new TreeSet<>(builtins.byName.keySet());
        names.add("help");
        runner.get()
                .installed(Command.class)
                .forEach(command -> names.add(command.name().split(" ", 2)[0]));
        names.remove("shell");
        names.forEach(name -> functions.computeIfAbsent(
                name,
                key -> register(SCOPE, List.of(name), (org.apache.felix.service.command.Function)
                        (caller, arguments) -> {
                            Stream<String> words = arguments.stream()
                                    .flatMap(argument ->
                                            argument instanceof List<?> list ? list.stream() : Stream.of(argument))
                                    .map(String::valueOf);
                            PrintWriter piped =
                                    new PrintWriter(new OutputStreamWriter(System.out, StandardCharsets.UTF_8));
                            status = own(Stream.concat(Stream.of(name), words).toList(), false, piped);
                            piped.flush();
                            return null;
                        })));
        return names;
    }

    /** Runs one line, and returns its status. */
    int execute(String line) {
        status = CommandRunner.DONE;
        try {
            if (!line.isBlank() && !line.strip().startsWith("#")) {
                interpret(line.strip());
            }
        } catch (Exception e) {
            status = e instanceof InputException || e.getClass().getSimpleName().equals("CommandNotFoundException")
                    ? CommandRunner.BAD_INPUT
                    : CommandRunner.FAILED;
            String hint = status == CommandRunner.BAD_INPUT && !(e instanceof InputException)
                    ? "\n  " + Spelling.suggest(line.strip().split("\\s", 2)[0], names())
                    : "";
            err.println("error: " + TerminalConsole.printable(Objects.toString(e.getMessage(), e.toString())) + hint);
        }
        out.flush();
        err.flush();
        return status;
    }

    private void interpret(String line) throws Exception {
        String bare = line.replaceFirst("^" + SCOPE + "(?::|\\s+(?=[a-z]))", "");
        String script = line;
        if (names().contains(bare.split("\\s", 2)[0])) {
            Words typed = Words.split(bare);
            List<String> words =
                    typed.words().stream().map(Interpreter::withHome).toList();
            if (typed.rest().isEmpty() || typed.rest().equals("&")) {
                status = own(words, typed.rest().equals("&"), out);
                return;
            }
            if (typed.rest().startsWith(";")) {
                status = own(words, false, out);
                interpret(typed.rest().substring(1).strip());
                return;
            }
            session.put("_words", words.subList(1, words.size()));
            script = SCOPE + ":" + words.get(0) + " $_words " + typed.rest();
        }
        if (MANGLED.matcher(script.replaceAll("'[^']*'", "")).find()) {
            throw new InputException(
                    "Gogo would change a backslash, or the brackets of an expression, in this line.",
                    "Put that word in single quotes. A line that starts with one of Varve's commands needs none.");
        }
        Object result = session.execute(script);
        if (result != null) {
            out.println(session.format(result, Converter.INSPECT));
        }
    }

    private int own(List<String> words, boolean background, PrintWriter to) {
        if (builtins.byName.containsKey(words.get(0))) {
            return builtins.run(words, to);
        }
        if (words.get(0).equals("help") && words.size() == 2 && builtins.byName.containsKey(words.get(1))) {
            to.print(builtins.help());
            return CommandRunner.DONE;
        }
        int ended = jobs.run(words, background, to);
        to.print(words.equals(List.of("help")) ? "\n" + builtins.help() : "");
        return ended;
    }

    @Override
    public void close() {
        functions.values().forEach(ServiceRegistration::unregister);
    }
}
