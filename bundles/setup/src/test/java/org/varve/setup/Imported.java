package org.varve.setup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.command.Arguments;
import org.varve.api.command.Report;
import org.varve.testkit.LocalJob;
import org.varve.testkit.Prerequisites;

/** What {@code import} made of a file. */
record Imported(Path folder, Report report) {
    static String resource(String name) {
        return read(
                Prerequisites.root().resolve("bundles/setup/src/test/resources").resolve(name));
    }

    private static String read(Path file) {
        try {
            return Files.exists(file) ? Files.readString(file) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Imports a text, in a new folder within this one. */
    static Imported of(Path parent, String text) {
        try {
            Path out = Files.createTempDirectory(parent, "out");
            Files.writeString(parent.resolve("input"), text);
            ImportCommand command = new ImportCommand();
            Arguments arguments = new Arguments(Map.of())
                    .with(
                            command.parameters().get(0),
                            List.of(parent.resolve("input").toString()))
                    .with(command.parameters().get(1), List.of(out.toString()));
            return new Imported(out, command.run(arguments, LocalJob.discovering(parent)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The text with each first string of a pair, which must be in it, replaced by the second. */
    static String edited(String text, String... pairs) {
        String result = text;
        for (int k = 0; k < pairs.length; k += 2) {
            assertThat(result).contains(pairs[k]);
            result = result.replace(pairs[k], pairs[k + 1]);
        }
        return result;
    }

    String file(String name) {
        return read(folder.resolve(name));
    }

    /** The value of a key of the analysis, or nothing. */
    String setting(String key) {
        return file("analysis.toml")
                .lines()
                .filter(line -> line.startsWith(key + " = "))
                .map(line -> line.substring(key.length() + 3).replaceAll("^\"|\"$", ""))
                .collect(Collectors.joining());
    }

    /** The cells of a calibration's row, but for its name. */
    List<String> calibration(String clade) {
        return file("calibrations.tsv")
                .lines()
                .filter(line -> line.startsWith(clade + "\t"))
                .flatMap(line -> Stream.of(line.split("\t", -1)).skip(1))
                .toList();
    }

    String density(String clade) {
        return calibration(clade).get(3);
    }

    private List<String> list(String key) {
        return ((List<?>) report.data().get(key)).stream().map(String::valueOf).toList();
    }

    List<String> changes() {
        return list("changes");
    }

    List<String> notes() {
        return list("notes");
    }

    /** Asserts that it runs, with the same model. */
    Imported whole() {
        assertThat(changes()).isEmpty();
        assertThat(report.text()).contains("\nNext: varve ");
        return this;
    }

    /** Asserts that it runs, and that there is one change for each of these phrases, in their order. */
    Imported changing(String... phrases) {
        assertThat(report.data().get("fault")).isEqualTo("");
        assertThat(changes()).hasSameSizeAs(phrases);
        IntStream.range(0, phrases.length)
                .forEach(k -> assertThat(changes().get(k)).contains(phrases[k]));
        assertThat(report.text()).doesNotContain("Next:");
        return this;
    }

    /** All that was written but the comments, and the changes. */
    String meaning() {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile)
                            .sorted()
                            .map(Imported::read)
                            .flatMap(String::lines)
                            .filter(line -> !line.startsWith("#"))
                            .collect(Collectors.joining("\n"))
                    + changes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
