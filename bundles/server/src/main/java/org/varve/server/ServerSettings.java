package org.varve.server;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.varve.api.command.Arguments;
import org.varve.api.command.Parameter;
import org.varve.runs.RunOptions;

/**
 * The server's settings, as Config Admin holds them. Each has one declaration, which is also its option.
 *
 * @param names the host names under which clients may reach the server
 */
record ServerSettings(
        Path data, Set<String> names, int jobs, int threads, int queue, long uploadBytes, List<String> executorWords) {
    static final String PID = "org.varve.server";
    static final String LOOPBACK = "127.0.0.1";

    static final Parameter<String> DATA =
            Parameter.text("data", "DIR", "The folder for the jobs and the token. Default: varve-server.");
    static final Parameter<String> HOST = Parameter.text(
            "host", "ADDRESS", "The address to listen on. Default: 127.0.0.1, which only this machine can reach.");
    static final Parameter<Integer> PORT =
            RunOptions.count("port", "The port, or 0 for any free one. Default: 8750.", 0, 65_535);
    static final Parameter<String> NAMES =
            Parameter.text("names", "A,B", "The host names that clients use, besides localhost.");
    static final Parameter<Integer> JOBS = RunOptions.count("jobs", "How many jobs run at once. Default: 1.", 1, 1024);
    static final Parameter<Integer> THREADS =
            RunOptions.count("threads", "The most threads of one job. Default: 2.", 1, 4096);
    static final Parameter<Integer> QUEUE = RunOptions.count(
            "queue", "The most jobs that have not ended, drafts included. Default: 1000.", 1, 1_000_000);
    static final Parameter<Integer> UPLOAD =
            RunOptions.count("upload", "The most MiB that one job's files may have. Default: 256.", 1, 1 << 20);
    static final List<Parameter<?>> ALL =
            List.of(DATA, HOST, PORT, NAMES, JOBS, THREADS, QUEUE, UPLOAD, RunOptions.EXECUTOR, RunOptions.SBATCH);

    static Arguments arguments(Map<?, ?> properties) {
        return new Arguments(properties.entrySet().stream()
                .collect(Collectors.toMap(
                        entry -> entry.getKey().toString(),
                        entry -> List.of(entry.getValue().toString().strip()))));
    }

    static ServerSettings of(Arguments given) {
        Set<String> names = Stream.concat(
                        Stream.of("localhost", LOOPBACK, "[::1]"),
                        Pattern.compile("[,\\s]+")
                                .splitAsStream(given.find(NAMES).orElse("")))
                .filter(name -> !name.isEmpty())
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        List<String> executor = new ArrayList<>(
                List.of("--executor=" + given.find(RunOptions.EXECUTOR).orElse("local")));
        given.words()
                .getOrDefault(RunOptions.SBATCH.name(), List.of())
                .forEach(options -> executor.add("--sbatch=" + options));
        return new ServerSettings(
                Path.of(given.require(DATA)),
                names,
                given.find(JOBS).orElse(1),
                given.find(THREADS).orElse(2),
                given.find(QUEUE).orElse(1000),
                (long) given.find(UPLOAD).orElse(256) << 20,
                executor);
    }
}
