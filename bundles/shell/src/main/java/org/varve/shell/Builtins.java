package org.varve.shell;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntBiFunction;
import org.varve.api.InputException;
import org.varve.api.command.BundleManager;
import org.varve.api.command.CommandRunner;
import org.varve.text.TextTable;

/** The commands that only a shell has: for its jobs, and for the bundles. */
final class Builtins {
    /** A command. It is given its words after its name, and returns a status. */
    record Builtin(
            String usage,
            String description,
            int fewest,
            int most,
            ToIntBiFunction<List<String>, PrintWriter> action) {}

    final Map<String, Builtin> byName = new LinkedHashMap<>();

    Builtins(Jobs jobs, Supplier<BundleManager> bundles, Function<String, Path> paths) {
        say(
                "jobs",
                "List the jobs. End a command with & to run it in the background.",
                0,
                0,
                words -> jobs.table().stripTrailing());
        add(
                "watch N",
                "Follow a job and show its result. Ctrl-C looks away.",
                1,
                1,
                (words, out) -> jobs.watch(jobs.numbered(words.get(0)), false, out));
        add("wait", "Follow every job to its end.", 0, 0, (words, out) -> jobs.finish(false, out));
        say("cancel N", "Stop a job, with its snapshot written. 'resume N' goes on.", 1, 1, words -> {
            ShellJob job = jobs.numbered(words.get(0));
            job.cancel();
            job.outcome.join();
            return "[" + job.number + "] " + job.state();
        });
        say(
                "install JAR",
                "Install and start a bundle, until the shell ends.",
                1,
                1,
                words -> "Installed " + bundles.get().install(paths.apply(words.get(0))));
        say(
                "update BUNDLE [JAR]",
                "Load a bundle again, or from another jar.",
                1,
                2,
                words -> "Updated "
                        + bundles.get().update(words.get(0), words.size() > 1 ? paths.apply(words.get(1)) : null));
        say("swap BUNDLE JAR", "Stop a bundle, and install another in its place.", 2, 2, words -> {
            String stopped = bundles.get().stop(words.get(0));
            try {
                return "Swapped " + stopped + " for " + bundles.get().install(paths.apply(words.get(1)));
            } catch (InputException e) {
                bundles.get().start(words.get(0));
                throw e;
            }
        });
        say(
                "stop BUNDLE",
                "Stop a bundle. Jobs that use it are suspended.",
                1,
                1,
                words -> "Stopped " + bundles.get().stop(words.get(0)));
        say(
                "start BUNDLE",
                "Start it again.",
                1,
                1,
                words -> "Started " + bundles.get().start(words.get(0)));
        say(
                "uninstall BUNDLE",
                "Remove it, until the shell ends.",
                1,
                1,
                words -> "Removed " + bundles.get().uninstall(words.get(0)));
    }

    private void add(
            String usage, String description, int fewest, int most, ToIntBiFunction<List<String>, PrintWriter> action) {
        byName.put(usage.split(" ", 2)[0], new Builtin(usage, description, fewest, most, action));
    }

    private void say(String usage, String description, int fewest, int most, Function<List<String>, String> answer) {
        add(usage, description, fewest, most, (words, out) -> {
            out.println(answer.apply(words));
            return CommandRunner.DONE;
        });
    }

    int run(List<String> words, PrintWriter out) {
        Builtin builtin = requireNonNull(byName.get(words.get(0)));
        if (words.size() - 1 < builtin.fewest || words.size() - 1 > builtin.most || words.contains("--help")) {
            throw new InputException("Usage: " + builtin.usage, builtin.description);
        }
        return builtin.action.applyAsInt(words.subList(1, words.size()), out);
    }

    String help() {
        TextTable table = new TextTable("In the shell:", "");
        byName.values().forEach(builtin -> table.add("  " + builtin.usage, builtin.description));
        table.add("  exit", "Leave. Running jobs stop, and can be resumed.");
        return table.aligned()
                + "Gogo's own commands work too, such as lb, headers, cd, ls, cat and grep, and so do | and >.\n";
    }
}
