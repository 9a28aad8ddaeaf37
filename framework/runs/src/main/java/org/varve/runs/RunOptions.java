package org.varve.runs;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Parameter;
import org.varve.api.model.Model;
import org.varve.api.sampling.Executor;
import org.varve.host.Memory;
import org.varve.text.Numbers;
import org.varve.text.Spelling;
import org.varve.text.Words;

/** The options that all commands which sample have in common. */
public final class RunOptions {
    public static final Parameter<String> OUT =
            Parameter.text("out", "DIR", "The folder for the results. Default: a new one under varve-runs.");
    public static final Parameter<Long> SEED = Parameter.option(
            "seed",
            "N",
            "The seed of every random stream. Default: a fresh one, which the run reports.",
            text -> Numbers.parseWhole(text, 0, Long.MAX_VALUE));
    public static final Parameter<Integer> THREADS =
            count("threads", "How many threads to use at most. Default: one per core.", 1, 4096);
    public static final Parameter<Integer> ESS =
            count("ess", "The effective sample size that every quantity must reach. Default: 200.", 1, 1_000_000);
    public static final Parameter<Integer> CHAINS = count("chains", "How many chains to run. Default: 2.", 2, 256);
    public static final Parameter<Duration> MAX_TIME = Parameter.option(
            "max-time",
            "TIME",
            "Stop after this long, such as 90s, 30m, 2h or 1d. 'resume' goes on from there.",
            RunOptions::duration);
    public static final Parameter<String> BACKEND = Parameter.text(
            "backend",
            "NAME",
            "The likelihood backend: auto (the default), java, beagle, or beagle:N for a resource that 'varve providers' lists.");
    public static final Parameter<String> EXECUTOR =
            Parameter.text("executor", "NAME", "Where the chains run: local (the default) or slurm.");
    public static final Parameter<List<String>> SBATCH = Parameter.option(
            "sbatch",
            "OPTIONS",
            "With --executor slurm: the site's options, as in --sbatch='--partition=short --time=2:00:00'.",
            RunOptions::sbatchOptions);

    public static final Parameter<Integer> HEATED = count(
            "heated",
            "Where the topology is inferred: how many heated chains help each chain. Default: 2, or 0 with a clock.",
            0,
            32);
    public static final Parameter<Double> ERROR = Parameter.option(
            "error",
            "SE",
            "The standard error to reach in a log marginal likelihood or a log Bayes factor. Default: 0.25.",
            Numbers::parsePositive);

    /** Every command has this option without declaring it. */
    public static final Parameter<Map.Entry<String, String>> USE = new Parameter<>(
            "use",
            Parameter.Kind.REPEATED,
            "SERVICE=NAME",
            "Use this provider of a service. 'varve providers' lists them.",
            RunOptions::choice);

    public static final int USUAL_ESS = 200;
    public static final double USUAL_ERROR = 0.25;

    public static final List<Parameter<?>> ALL =
            List.of(OUT, SEED, THREADS, ESS, CHAINS, HEATED, MAX_TIME, BACKEND, EXECUTOR, SBATCH);

    /** Those that may change when a run is resumed. */
    public static final List<Parameter<?>> ON_RESUME =
            List.of(THREADS, ESS, ERROR, MAX_TIME, BACKEND, EXECUTOR, SBATCH);

    private static final Pattern SPAN = Pattern.compile("(\\d{1,12}(?:\\.\\d+)?) *(ms|s|min|m|h|d) *");
    private static final Map<String, Double> SECONDS =
            Map.of("ms", 0.001, "s", 1.0, "min", 60.0, "m", 60.0, "h", 3600.0, "d", 86_400.0);

    private RunOptions() {}

    public static int threads(Arguments arguments) {
        return arguments.find(THREADS).orElse(Runtime.getRuntime().availableProcessors());
    }

    /** The arguments with no more threads than there is memory for chains that keep their partials, one on each. */
    public static Arguments withinMemory(Arguments arguments, Model model) {
        int fitting = Math.max(2, Memory.atOnce(Memory.ofChain(model, true)));
        return threads(arguments) <= fitting ? arguments : arguments.with(THREADS, List.of(Integer.toString(fitting)));
    }

    /** How many heated chains go with each chain that is read. They are of use only between topologies that the data hold apart. */
    public static int heated(Arguments arguments, Model model) {
        return model.trees().fixed() || model.isPriorOnly()
                ? 0
                : arguments.find(HEATED).orElse(model.isDated() ? 0 : 2);
    }

    public static Executor executor(Arguments arguments, Job job) {
        return Providers.named(job, Executor.class, arguments.find(EXECUTOR).orElse("local"), "executor");
    }

    /** An option whose value is a whole number in a range. */
    public static Parameter<Integer> count(String name, String description, int min, int max) {
        return Parameter.option(name, "N", description, text -> (int) Numbers.parseWhole(text, min, max));
    }

    /** The providers' names that {@code --use} gives, by service. */
    public static Map<String, String> choices(Arguments arguments) {
        Map<String, String> choices = new TreeMap<>();
        arguments.all(USE).forEach(choice -> choices.put(choice.getKey(), choice.getValue()));
        return choices;
    }

    /** The arguments with these choices as their {@code --use}, if there are any. */
    public static Arguments withChoices(Arguments arguments, Map<String, String> choices) {
        return choices.isEmpty()
                ? arguments
                : arguments.with(
                        USE,
                        choices.entrySet().stream()
                                .map(choice -> choice.getKey() + "=" + choice.getValue())
                                .sorted()
                                .toList());
    }

    private static Map.Entry<String, String> choice(String text) {
        String[] parts = text.split("=", 2);
        if (parts.length < 2 || parts[0].isBlank() || parts[1].isBlank()) {
            throw new InputException(
                    Spelling.quote(text) + " is not a service and a provider.",
                    "Write SERVICE=NAME, such as CheckpointScorer=mine. 'varve providers' lists them.");
        }
        return Map.entry(parts[0].strip(), parts[1].strip());
    }

    private static List<String> sbatchOptions(String text) {
        List<String> options = Words.split(text).words();
        for (String option : options) {
            if (!option.matches("(?s)--[a-z][-a-z]*(?:=.*)?")
                    || option.matches("(?s)--(?:wrap|array|job-name|chdir|output|wait)(?:=.*)?")) {
                throw new InputException(
                        Spelling.quote(option) + " cannot be passed to sbatch.",
                        "Write each option as --name=value. Varve sets --array, --job-name, --chdir and --output itself.");
            }
        }
        return options;
    }

    static Duration duration(String text) {
        Matcher span = SPAN.matcher(text);
        double seconds = 0;
        int end = 0;
        while (span.region(end, text.length()).lookingAt()) {
            seconds += Double.parseDouble(span.group(1)) * requireNonNull(SECONDS.get(span.group(2)));
            end = span.end();
        }
        if (end < text.length() || seconds <= 0 || seconds > 1e9) {
            throw new InputException(
                    Spelling.quote(text) + " is not a length of time.",
                    "Write a number and a unit: 90s, 30m, 2h or 1d.");
        }
        return Duration.ofMillis(Math.round(seconds * 1000));
    }
}
