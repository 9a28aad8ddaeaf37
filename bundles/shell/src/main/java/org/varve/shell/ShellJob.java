package org.varve.shell;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.varve.api.command.CommandRunner;
import org.varve.api.command.Console;
import org.varve.host.LocalFolder;

/** One command on its own thread. It speaks to the terminal only while it is watched. */
final class ShellJob extends LocalFolder implements Console {
    final int number;
    final List<String> words;
    final CompletableFuture<CommandRunner.Outcome> outcome = new CompletableFuture<>();

    private final List<String> unread = new ArrayList<>();
    private @Nullable Console watcher;
    private String progress = "";
    private volatile boolean cancelled;

    ShellJob(int number, List<String> words, Path directory) {
        super(directory);
        this.number = number;
        this.words = words;
    }

    void start(CommandRunner runner) {
        Thread thread = new Thread(
                () -> {
                    try {
                        outcome.complete(runner.run(words, this));
                    } finally {
                        outcome.complete(new CommandRunner.Outcome(
                                CommandRunner.FAILED,
                                "",
                                "The job ended without a result.",
                                Map.of(),
                                Optional.empty()));
                    }
                },
                "varve job " + number);
        thread.setDaemon(true);
        thread.start();
    }

    synchronized void watchWith(@Nullable Console console) {
        watcher = console;
        if (console != null) {
            unread.forEach(console::notice);
            unread.clear();
        }
    }

    void cancel() {
        cancelled = true;
    }

    synchronized String state() {
        if (!outcome.isDone()) {
            return (cancelled ? "stopping" : "running") + (progress.isEmpty() ? "" : ": " + progress);
        }
        return switch (outcome.join().status()) {
            case CommandRunner.DONE -> "done";
            case CommandRunner.NOT_CONVERGED -> "not converged";
            case CommandRunner.CANCELLED -> "cancelled";
            default -> "failed";
        };
    }

    @Override
    public synchronized void notice(String message) {
        if (watcher == null) {
            unread.add(message);
        } else {
            watcher.notice(message);
        }
    }

    @Override
    public synchronized void progress(String message) {
        progress = message;
        if (watcher != null) {
            watcher.progress(message);
        }
    }

    @Override
    public boolean isCancelled() {
        return cancelled;
    }
}
