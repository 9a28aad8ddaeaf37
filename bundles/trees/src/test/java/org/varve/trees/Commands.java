package org.varve.trees;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.varve.api.Provider;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.format.TreeFormat;
import org.varve.testkit.LocalJob;

/** Runs this bundle's commands in one folder. */
final class Commands {
    final LocalJob job;

    Commands(Path folder) {
        job = new LocalJob(folder, providers(folder));
    }

    private static List<Provider> providers(Path folder) {
        List<Provider> all = new ArrayList<>(LocalJob.discovering(folder).installed(TreeFormat.class));
        all.add(new CladeFilter());
        return all;
    }

    static String given(String file) {
        return Path.of("src/test/resources/cases", file).toAbsolutePath().toString();
    }

    /** Writes a file, and returns its name. */
    String file(String name, String text) {
        job.with(name, text);
        return name;
    }

    /** A word is a file, or {@code --option=value}, or {@code --flag}. */
    Map<String, Object> run(Command command, String... words) {
        Map<String, List<String>> given = new HashMap<>();
        for (String word : words) {
            String[] parts = word.startsWith("--")
                    ? (word.substring(2) + (word.contains("=") ? "" : "=true")).split("=", 2)
                    : new String[] {SampleOptions.FILES.name(), word};
            given.computeIfAbsent(parts[0], key -> new ArrayList<>()).add(parts[1]);
        }
        return new HashMap<>(command.run(new Arguments(given), job).data());
    }

    String notices() {
        return String.join("\n", job.notices());
    }

    /** The row of a table that has this text in a cell. */
    static Map<?, ?> row(Map<String, Object> data, String table, String text) {
        return ((List<?>) data.get(table))
                .stream()
                        .<Map<?, ?>>map(row -> (Map<?, ?>) row)
                        .filter(row -> row.containsValue(text))
                        .findFirst()
                        .orElseThrow();
    }

    static double number(Map<?, ?> row, String key) {
        return ((Number) row.get(key)).doubleValue();
    }
}
