package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.osgi.framework.BundleException;
import org.varve.launcher.Microkernel;
import org.varve.runs.SafeFiles;
import org.varve.testkit.Prerequisites;
import org.varve.text.Json;

/** Runs the assembled distribution: inside this JVM, which is quick, or as a process of its own. */
final class Varve {
    static final Path HOME = Prerequisites.root().resolve("distributions/workstation/target/varve/varve");

    private static Microkernel kernel;

    static {
        // Tests of what a stopped run leaves must not depend on the machine's speed. A process of its own has the usual
        // slack.
        System.setProperty("varve.slack", "120");
    }

    record Outcome(int status, String out, String err) {
        Outcome expect(int expected) {
            assertThat(status).as(err).isEqualTo(expected);
            assertThat(err).doesNotContain("\tat ", "Exception");
            return this;
        }

        Map<String, Object> json() {
            try {
                return Json.read(out);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** The number at a path of keys and list indices. */
        double number(Object... path) {
            return ((Number) at(path)).doubleValue();
        }

        Object at(Object... path) {
            Object value = json();
            for (Object step : path) {
                value = step instanceof Integer index ? ((List<?>) value).get(index) : ((Map<?, ?>) value).get(step);
            }
            return value;
        }
    }

    private Varve() {}

    private static synchronized ToolProvider commandLine() {
        try {
            if (kernel == null) {
                kernel = new Microkernel(
                        HOME,
                        HOME.resolve("no plug-ins"),
                        new PrintWriter(new OutputStreamWriter(System.err, StandardCharsets.UTF_8), true));
            }
            return kernel.commandLine();
        } catch (IOException | BundleException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Stream<String> words(Object... words) {
        return Arrays.stream(words)
                .flatMap(word -> word instanceof List<?> list ? list.stream() : Stream.of(word))
                .map(String::valueOf);
    }

    static Outcome run(Object... words) {
        return run(commandLine(), words);
    }

    static Outcome run(ToolProvider varve, Object... words) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = varve.run(
                new PrintWriter(out), new PrintWriter(err), words(words).toArray(String[]::new));
        return new Outcome(status, out.toString(), err.toString());
    }

    /** Runs a command that must succeed, with --json. */
    static Outcome json(Object... words) {
        return run(Stream.concat(words(words), Stream.of("--json")).toArray()).expect(0);
    }

    /** Runs a command that must be refused, and returns the message. */
    static String refusal(Object... words) {
        Outcome outcome = run(words).expect(2);
        assertThat(outcome.out()).isEmpty();
        return outcome.err();
    }

    /** Starts any program in a folder, with its output in files there. */
    static Process start(Path folder, Object... words) throws IOException {
        return new ProcessBuilder(words(words).toList())
                .directory(folder.toFile())
                .redirectOutput(folder.resolve("stdout").toFile())
                .redirectError(folder.resolve("stderr").toFile())
                .start();
    }

    static Outcome execute(Path folder, Object... words) throws IOException, InterruptedException {
        int status = start(folder, words).waitFor();
        return new Outcome(
                status, Files.readString(folder.resolve("stdout")), Files.readString(folder.resolve("stderr")));
    }

    /** Waits for something that another process brings about. */
    static void await(Callable<Boolean> condition) throws Exception {
        for (int look = 0; !condition.call(); look++) {
            assertThat(look).as("looks at a condition that never came true").isLessThan(2400);
            Thread.sleep(50);
        }
    }

    /** Writes a small dating analysis with its inputs, and returns its file. */
    static Path smallAnalysis(Path folder) {
        write(
                folder,
                "a.fasta",
                ">A\nACGTACGTACGTAAAA\n>B\nACGTACGTACGTAACC\n>C\nACGTACGAACTTAACC\n>D\nACCTACGAACTTAAAC\n");
        write(folder, "t.nwk", "((A,B),(C,D));");
        write(folder, "c.csv", "clade,taxa,min,max\nroot,,10,20\nab,A B,2,9\n");
        return write(
                folder,
                "a.toml",
                "alignment = 'a.fasta'\ntree = 't.nwk'\ncalibrations = 'c.csv'\nmodel.substitution = 'JC'\nrun.seed = 1\n");
    }

    /** The first chain of that analysis, run from the command line. */
    static String referenceChain(Path analysis, Object... options) throws IOException {
        Path run = Files.createTempDirectory(analysis.getParent(), "reference");
        json("date", analysis, "--out", run, List.of(options));
        return Files.readString(run.resolve("chain-1.log"));
    }

    static Path examplePlugin() {
        return Prerequisites.root().resolve("itests/example-density/target/horizons.jar");
    }

    static Path launcher() {
        return HOME.resolve("bin/varve");
    }

    static Path example(String file) {
        return Prerequisites.root().resolve("examples/turtles").resolve(file);
    }

    static Path write(Path folder, String name, String text) {
        SafeFiles.replace(folder.resolve(name), text);
        return folder.resolve(name);
    }
}
