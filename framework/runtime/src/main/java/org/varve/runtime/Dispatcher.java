package org.varve.runtime;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.spi.ToolProvider;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.varve.api.InputException;
import org.varve.api.JobStopped;
import org.varve.api.Provider;
import org.varve.api.command.Arguments;
import org.varve.api.command.CommandRunner;
import org.varve.api.command.Console;
import org.varve.api.command.Report;
import org.varve.api.command.Resumable;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.host.Memory;
import org.varve.host.TerminalConsole;
import org.varve.host.Threads;
import org.varve.phylo.Alphabet;
import org.varve.runs.OutputFolders;
import org.varve.runs.Providers;
import org.varve.runs.RunOptions;
import org.varve.runs.RunRecord;
import org.varve.text.Json;
import org.varve.text.Spelling;

/** Runs one command line, through any losses of its providers, and turns how it ended into text and a status. */
@Component(immediate = true)
public final class Dispatcher implements CommandRunner, ToolProvider {
    private static final Set<String> HELP = Set.of("--help", "-h");
    private static final Duration WAIT = Duration.ofMillis(100);

    private final BundleContext context;
    private final Plugins plugins;
    private volatile boolean closed;

    /** What was chosen for the shell or the server, and so for each job that it starts. */
    private volatile Map<String, String> sessionChoices = Map.of();

    @Activate
    public Dispatcher(BundleContext context) {
        this.context = context;
        plugins = new Plugins(context);
    }

    @Deactivate
    void close() {
        closed = true;
    }

    @Override
    public String name() {
        return "varve";
    }

    @Override
    public int run(PrintWriter out, PrintWriter err, String... words) {
        TerminalConsole console =
                new TerminalConsole(Path.of("").toAbsolutePath(), err, Boolean.getBoolean("varve.terminal"));
        return console.show(run(List.of(words), console), out);
    }

    private LeasingJob silentJob() {
        plugins.update();
        return new LeasingJob(
                context,
                new TerminalConsole(Path.of(""), new PrintWriter(Writer.nullWriter()), false),
                () -> closed,
                new HashSet<>());
    }

    @Override
    public Request parse(List<String> words) {
        return new CommandIndex(silentJob(), Map.of()).parse(words);
    }

    @Override
    public <T extends Provider> List<T> installed(Class<T> service) {
        return silentJob().installed(service);
    }

    @Override
    public Outcome run(List<String> words, Console console) {
        Set<String> notices = new LinkedHashSet<>();
        Optional<Path> folder = Optional.empty();
        boolean otherBackend = false;
        while (true) {
            LeasingJob job = new LeasingJob(context, console, () -> closed, notices);
            try {
                try {
                    return dispatch(words, folder, otherBackend, job, notices);
                } catch (RuntimeException | LinkageError e) {
                    // Once a bundle is refreshed its classes fail in any way, so a lost provider explains any failure.
                    if (job.lost().isEmpty() || closed || console.isCancelled()) {
                        throw e;
                    }
                    folder = job.folder().filter(place -> Files.exists(place.resolve(RunRecord.FILE)));
                    otherBackend |= awaitProviders(job, console);
                }
            } catch (RuntimeException | LinkageError | OutOfMemoryError | StackOverflowError e) {
                return failure(e, job);
            }
        }
    }

    /** Waits until each lost provider is back, and says whether another backend must stand in for one. */
    private boolean awaitProviders(LeasingJob suspended, Console console) {
        List<Catalogue.Entry<?>> lost = suspended.lost();
        String names = Spelling.list(lost.stream()
                .map(entry -> "the " + entry.lease().service() + " "
                        + Spelling.quote(entry.lease().name()) + " of "
                        + entry.lease().bundle())
                .toList());
        console.notice("The job is suspended, since " + names + " went away.");
        while (true) {
            Threads.pause(WAIT);
            LeasingJob job = new LeasingJob(context, console, () -> closed, new HashSet<>());
            job.progress("Suspended, until there is again " + names);
            plugins.update();
            List<Catalogue.Entry<?>> absent = lost.stream()
                    .filter(entry -> job.installed(entry.service()).stream()
                            .noneMatch(provider -> provider.name()
                                    .equalsIgnoreCase(entry.lease().name())))
                    .toList();
            if (absent.stream()
                    .allMatch(entry -> entry.service() == LikelihoodBackend.class
                            && job.installed(LikelihoodBackend.class).stream()
                                    .anyMatch(backend ->
                                            backend.obstacle(Alphabet.DNA, 1).isEmpty()))) {
                console.notice("The job goes on" + (absent.isEmpty() ? "." : " with another backend."));
                return !absent.isEmpty();
            }
        }
    }

    private Outcome dispatch(
            List<String> words, Optional<Path> begun, boolean otherBackend, LeasingJob job, Set<String> notices) {
        plugins.update().forEach(job::notice);
        String first = words.isEmpty() ? "help" : words.get(0);
        if (first.equals("--version")) {
            return text(DONE, "varve " + context.getBundle().getVersion() + "\n");
        }
        Map<String, String> extensions = plugins.extensions();
        boolean helps = first.equals("help") || HELP.contains(first);
        List<String> subject = helps ? words.stream().skip(1).toList() : words;
        subject.stream().limit(1).filter(extensions::containsKey).forEach(plugins::load);
        CommandIndex index = new CommandIndex(job, extensions);
        if (helps || (words.size() == 2 && HELP.contains(words.get(1)))) {
            return text(words.isEmpty() ? BAD_INPUT : DONE, index.help(helps ? subject : List.of(first)));
        }
        Request request = index.parse(words);
        if (request.arguments().has(CommandSyntax.HELP)) {
            return text(DONE, index.help(words));
        }
        Arguments arguments = otherBackend
                ? request.arguments().with(RunOptions.BACKEND, List.of(Providers.AUTO))
                : request.arguments();
        Map<String, String> choices = new HashMap<>(sessionChoices);
        if (CommandSyntax.takesChoices(request.command())) {
            choices.putAll(RunOptions.choices(arguments));
        }
        job.choose(choices);
        if (extensions.containsKey(request.command().name())) {
            sessionChoices = choices;
        }
        // A suspended job keeps to the inputs with which it began, whatever has become of the originals.
        Report report = begun.isPresent() && request.command() instanceof Resumable resumable
                ? resumable.resume(begun.get(), arguments.with(RunRecord.STORED_INPUTS, List.of("true")), job)
                : request.command().run(arguments, job);
        Map<String, Object> data = new LinkedHashMap<>(report.data());
        data.put("providers", job.leases().stream().map(Json::of).toList());
        Set<Object> notes = new LinkedHashSet<>(notices);
        if (data.get("notes") instanceof List<?> own) {
            notes.addAll(own);
        }
        data.put("notes", List.copyOf(notes));
        return new Outcome(
                report.status(),
                arguments.has(CommandSyntax.JSON) ? Json.write(data) : report.text(),
                "",
                data,
                job.folder());
    }

    private static Outcome text(int status, String text) {
        return new Outcome(status, text, "", Map.of(), Optional.empty());
    }

    private static Outcome failure(Throwable e, LeasingJob job) {
        int status = e instanceof InputException || e instanceof InvalidPathException
                ? BAD_INPUT
                : e instanceof JobStopped stopped
                        ? (stopped.why() == JobStopped.Cause.OUT_OF_TIME ? NOT_CONVERGED : CANCELLED)
                        : FAILED;
        String message = e.getMessage() == null || e instanceof LinkageError ? e.toString() : e.getMessage();
        if (e instanceof InvalidPathException invalid) {
            message = Spelling.quote(invalid.getInput()) + " is not a path: " + invalid.getReason() + ".";
        } else if (e instanceof OutOfMemoryError) {
            message = Memory.EXHAUSTED + "\n  Allow it more, for example with VARVE_JAVA_OPTS=-Xmx16g.";
        } else if (e instanceof JobStopped) {
            message += job.folder()
                    .filter(folder -> Files.exists(folder.resolve(RunRecord.FILE)))
                    .map(folder -> " Go on with: varve resume " + OutputFolders.display(job, folder))
                    .orElse("");
        } else if (status == FAILED) {
            Optional<String> culprit = job.culprit(e);
            message =
                    culprit.map(bundle -> "The bundle " + bundle + " failed: ").orElse("")
                            + message
                            + (culprit.isPresent() && e instanceof IncompatibleClassChangeError
                                    ? "\n  " + Bundles.REBUILD
                                    : "");
            if (System.getenv("VARVE_DEBUG") != null) {
                StringWriter trace = new StringWriter();
                e.printStackTrace(new PrintWriter(trace));
                message += "\n" + trace;
            }
        }
        return new Outcome(status, "", message, Map.of(), job.folder());
    }
}
