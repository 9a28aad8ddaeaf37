package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.osgi.framework.Bundle;
import org.osgi.framework.FrameworkEvent;
import org.osgi.framework.wiring.FrameworkWiring;
import org.varve.launcher.Microkernel;
import org.varve.runs.Folders;
import org.varve.testkit.Prerequisites;

/** Bundles from outside, dropped into the plug-in folder of a Varve that is running. */
class PluginsTest {
    @TempDir
    static Path plugins;

    private static Microkernel kernel;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() throws Exception {
        kernel = new Microkernel(Varve.HOME, plugins, new PrintWriter(Writer.nullWriter()));
    }

    @AfterAll
    static void stop() throws Exception {
        kernel.close();
    }

    @AfterEach
    void empty() {
        Folders.files(plugins).forEach(jar -> Folders.delete(plugins.resolve(jar)));
    }

    private static Varve.Outcome run(Object... words) {
        return Varve.run(kernel.commandLine(), words);
    }

    /** The example, built again with a change to its source and to its manifest. */
    private void variant(UnaryOperator<String> source, UnaryOperator<String> imports) throws IOException {
        String path = "org/example/horizons/HorizonsFamily.java";
        Path file = Varve.write(
                folder,
                path,
                source.apply(Files.readString(
                        Prerequisites.root().resolve("itests/example-density/src/main/java/" + path))));
        assertThat(ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(
                                System.out,
                                System.err,
                                "-proc:none",
                                "--release",
                                "17",
                                "-cp",
                                System.getProperty("java.class.path"),
                                file.toString()))
                .isZero();
        try (JarFile original = new JarFile(Varve.examplePlugin().toFile())) {
            Manifest manifest = original.getManifest();
            manifest.getMainAttributes()
                    .putValue(
                            "Import-Package",
                            imports.apply(manifest.getMainAttributes().getValue("Import-Package")));
            try (JarOutputStream jar =
                    new JarOutputStream(Files.newOutputStream(plugins.resolve("variant.jar")), manifest)) {
                for (JarEntry entry : original.stream()
                        .filter(entry -> entry.getName().matches(".*\\.class|OSGI-INF/.+"))
                        .toList()) {
                    jar.putNextEntry(new JarEntry(entry.getName()));
                    jar.write(
                            entry.getName().endsWith(".class")
                                    ? Files.readAllBytes(folder.resolve(entry.getName()))
                                    : original.getInputStream(entry).readAllBytes());
                }
            }
        }
    }

    @Test
    void theExampleWorksEverywhereAtOnceAndCanBeReplaced() throws IOException {
        run("density", "horizons(60, 12)").expect(2);
        Files.copy(Varve.examplePlugin(), plugins.resolve("variant.jar"));
        // The mean gap is the known range over the count less two.
        assertThat(run("density", "horizons(60, 12)", "--json").expect(0).number("mean"))
                .isCloseTo(66, within(1e-4));
        assertThat(run("density", "--help").out()).contains("horizons");
        Path analysis = Varve.smallAnalysis(folder);
        Varve.write(folder, "c.csv", "clade,density\nroot,\"mixture(1: horizons(10, 6), 1: horizons(12, 8))\"\n");
        assertThat(run("priors", analysis, "--json").expect(0).number("calibrations", 0, "specified", "mean"))
                .isCloseTo(13.25, within(1e-3));
        assertThat(run("date", analysis, "--out", folder.resolve("run"))
                        .expect(0)
                        .out())
                .contains("first record");
        Varve.Outcome scored = run(
                "checkpoints",
                "--checkpoints",
                Varve.write(folder, "k.csv", "clade,density\nroot,\"horizons(10, 3)\"\n"),
                Varve.write(folder, "ages.csv", "clade,age\nroot,20\n"),
                "--json");
        assertThat(scored.expect(0).number("candidates", 0, "log_likelihood"))
                .isCloseTo(Math.log(0.2 / 8), within(1e-9));
        variant(text -> text.replace("\"youngest\", 0", "\"youngest\", 50"), imports -> imports);
        assertThat(run("density", "horizons(60, 12)", "--json").expect(0).number("mean"))
                .isCloseTo(61, within(1e-4));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Math.log((count - 1) / range)|Math.log(count / range)|is not normalised",
                "Math.log((count - 1) / range)|Math.log(-1)|gave NaN",
                "return origin;|throw new ArithmeticException(\"oops\");|failed: oops",
                "return \"horizons\";|throw new AbstractMethodError();|has a broken DensityFamily"
            })
    void aFaultyFamilyIsNamedAndHarmsNoOther(String right, String wrong, String message) throws IOException {
        variant(text -> text.replace(right, wrong), imports -> imports);
        Varve.Outcome outcome = run("density", "horizons(60, 12)");
        assertThat(outcome.status()).isIn(1, 2);
        assertThat(outcome.err()).contains("org.example.horizons", message);
        run("density", "U(1)").expect(0);
        run("density", "--list").expect(0);
    }

    @Test
    void aJarThatCannotLoadIsNamedAndHarmsNoOther() throws IOException {
        variant(text -> text, imports -> imports.replaceAll("\\[[\\d.,]+\\)", "[7.0,8)"));
        Varve.write(plugins, "broken.jar", "This is no zip file.");
        assertThat(run("density", "U(1)").expect(0).err())
                .contains(
                        "broken.jar",
                        "cannot be installed",
                        "variant.jar",
                        "org.example.horizons was built for another version of Varve's API");
    }

    @Test
    void theCoreSurvivesStopUpdateAndRefreshWithItsPlugins() throws Exception {
        Files.copy(Varve.examplePlugin(), plugins.resolve("horizons.jar"));
        String before = run("density", "horizons(60, 12)").expect(0).out();
        for (Bundle bundle : Arrays.stream(kernel.context().getBundles())
                .filter(bundle -> bundle.getSymbolicName().matches("org\\.varve\\.(?:api|phylo|runs|runtime)"))
                .toList()) {
            bundle.stop();
            bundle.update();
            CompletableFuture<FrameworkEvent> refreshed = new CompletableFuture<>();
            kernel.context()
                    .getBundle()
                    .adapt(FrameworkWiring.class)
                    .refreshBundles(List.of(bundle), refreshed::complete);
            refreshed.get();
            bundle.start();
            assertThat(run("density", "horizons(60, 12)").expect(0).out()).isEqualTo(before);
        }
    }
}
