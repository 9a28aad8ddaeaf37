package org.varve.shell;

import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.varve.api.InputException;
import org.varve.api.command.CommandRunner;
import org.varve.host.TerminalConsole;
import org.varve.host.Threads;
import org.varve.text.Spelling;
import org.varve.text.TextTable;

/** A shell's jobs. Its thread alone starts and watches them. */
final class Jobs {
    private static final Duration LOOK = Duration.ofMillis(20);

    private final Supplier<CommandRunner> runner;
    private final Supplier<Path> directory;
    private final PrintWriter err;
    private final boolean terminal;
    private final List<ShellJob> all = new ArrayList<>();
    private final Set<ShellJob> unreported = new LinkedHashSet<>();
    private final AtomicBoolean interrupted = new AtomicBoolean();

    Jobs(Supplier<CommandRunner> runner, Supplier<Path> directory, PrintWriter err, boolean terminal) {
        this.runner = runner;
        this.directory = directory;
        this.err = err;
        this.terminal = terminal;
    }

    /** Ctrl-C. */
    void interrupt() {
        interrupted.set(true);
    }

    /** Runs a command line, and returns its status or, in the background, 0. */
    int run(List<String> words, boolean background, PrintWriter out) {
        // A job's number stands for its folder.
        List<String> resolved = new ArrayList<>(words);
        if (words.size() > 1
                && words.get(0).equals("resume")
                && words.get(1).matches("%\\d+|\\d{1,9}")
                && !Files.isDirectory(directory.get().resolve(words.get(1)))) {
            ShellJob earlier = numbered(words.get(1));
            resolved.set(
                    1,
                    Optional.ofNullable(earlier.outcome.getNow(null))
                            .flatMap(CommandRunner.Outcome::folder)
                            .orElseThrow(() -> new InputException(
                                    "Job " + earlier.number
                                            + (earlier.outcome.isDone() ? " made no run." : " is still running."),
                                    "'jobs' shows each job's state."))
                            .toString());
        }
        ShellJob job = new ShellJob(all.size() + 1, resolved, directory.get());
        job.start(runner.get());
        if (background) {
            all.add(job);
            unreported.add(job);
            out.println("[" + job.number + "] started");
            return CommandRunner.DONE;
        }
        int status = watch(job, true, out);
        if (status == CommandRunner.CANCELLED) {
            all.add(job);
            out.println("[" + job.number + "] cancelled");
        }
        return status;
    }

    ShellJob numbered(String number) {
        return all.stream()
                .filter(job -> number.replaceFirst("^%", "").equals(Integer.toString(job.number)))
                .findFirst()
                .orElseThrow(() ->
                        new InputException("There is no job " + Spelling.quote(number) + ".", "'jobs' lists them."));
    }

    /** Shows a job until it ends. Ctrl-C cancels one in the foreground, and only looks away from another. */
    int watch(ShellJob job, boolean foreground, PrintWriter out) {
        TerminalConsole console = new TerminalConsole(directory.get(), err, terminal);
        interrupted.set(false);
        job.watchWith(console);
        try {
            while (!job.outcome.isDone()) {
                if (interrupted.getAndSet(false)) {
                    if (!foreground) {
                        console.progress("");
                        return CommandRunner.DONE;
                    }
                    job.cancel();
                }
                Threads.pause(LOOK);
            }
        } finally {
            job.watchWith(null);
        }
        unreported.remove(job);
        return console.show(job.outcome.join(), out);
    }

    String table() {
        TextTable table = new TextTable("job", "command", "state");
        all.forEach(job -> table.add(Integer.toString(job.number), String.join(" ", job.words), job.state()));
        return all.isEmpty()
                ? "There are no jobs. End a command with & to start one.\n"
                : TerminalConsole.printable(table.aligned());
    }

    /** Says which jobs have ended since it last did. */
    void announce(PrintWriter out) {
        List<ShellJob> ended =
                unreported.stream().filter(job -> job.outcome.isDone()).toList();
        ended.forEach(job ->
                out.println("[" + job.number + "] " + job.state() + ". 'watch " + job.number + "' shows its result."));
        ended.forEach(unreported::remove);
        out.flush();
    }

    /** Waits for the jobs whose results are not yet shown, or stops them with their snapshots written. Returns the worst status. */
    int finish(boolean cancel, PrintWriter out) {
        List<ShellJob> left = List.copyOf(unreported);
        left.stream().filter(job -> cancel).forEach(ShellJob::cancel);
        return left.stream().mapToInt(job -> watch(job, true, out)).max().orElse(CommandRunner.DONE);
    }
}
