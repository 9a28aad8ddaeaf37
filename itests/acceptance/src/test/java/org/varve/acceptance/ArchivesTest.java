package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.runs.Folders;
import org.varve.testkit.Prerequisites;

/** The archives as users get them. */
class ArchivesTest {
    @TempDir
    Path folder;

    /** The first JDK of a version in the usual place, or the running one. */
    private static Path javaHome(int version) throws IOException {
        if (Runtime.version().feature() == version) {
            return Path.of(System.getProperty("java.home"));
        }
        File[] installed = new File("/usr/lib/jvm").listFiles();
        Optional<File> found = Arrays.stream(installed == null ? new File[0] : installed)
                .filter(home -> home.getName().contains("-" + version + "-") && new File(home, "bin/java").exists())
                .findFirst();
        Prerequisites.require(found.isPresent(), "Java " + version);
        return found.orElseThrow().toPath();
    }

    private static Map<Path, Long> stamps(Path home) {
        return Folders.files(home).stream()
                .collect(Collectors.toMap(
                        file -> file, file -> home.resolve(file).toFile().lastModified()));
    }

    @Test
    void bothRunFromAReadOnlyPathOnBothJavasAtOnce() throws Exception {
        Path place = Files.createDirectories(folder.resolve("with a space"));
        for (String archive : List.of("workstation/target/varve.tar.gz", "server/target/varve-server.tar.gz")) {
            Varve.execute(folder, "tar", "-xzf", Prerequisites.root().resolve("distributions/" + archive), "-C", place)
                    .expect(0);
        }
        Varve.execute(folder, "chmod", "-R", "a-w", place).expect(0);
        // Root may write anyway, so the files are also compared afterwards.
        Map<Path, Long> before = stamps(place);
        try {
            Map<Path, Process> runs = new HashMap<>();
            for (String name : List.of("varve", "varve-server")) {
                for (int version : new int[] {17, 25}) {
                    Path work = Files.createDirectories(folder.resolve(name + version));
                    runs.put(
                            work,
                            Varve.start(
                                    work,
                                    "env",
                                    "JAVA_HOME=" + javaHome(version),
                                    place.resolve(name + "/bin/varve"),
                                    "date",
                                    place.resolve(name + "/examples/turtles/analysis.toml"),
                                    "--ess",
                                    50,
                                    "--seed",
                                    1));
                }
            }
            for (Map.Entry<Path, Process> run : runs.entrySet()) {
                assertThat(run.getValue().waitFor())
                        .as(Files.readString(run.getKey().resolve("stderr")))
                        .isZero();
                assertThat(run.getKey().resolve("varve-runs/turtles-1/ages.tsv"))
                        .exists();
            }
            try (Server server = new Server(
                    place.resolve("varve-server/bin/varve"),
                    folder.resolve("server"),
                    "--config",
                    place.resolve("varve-server/etc/varve.cfg"))) {
                server.submit("one", "density U(1)").expect(200);
                assertThat(server.ended("one").at("state")).isEqualTo("done");
            }
            assertThat(place.resolve("varve-server/extensions/shell")).doesNotExist();
            assertThat(stamps(place)).isEqualTo(before);
        } finally {
            Varve.execute(folder, "chmod", "-R", "u+w", place);
        }
    }

    /** With -Xshare:on, Java fails if it must pass over its archive of classes. */
    @Test
    void theStandaloneArchiveNeedsNoJavaWhereverItIsUnpacked() throws Exception {
        Path distributions = Prerequisites.root().resolve("distributions");
        String archive = Varve.execute(
                        folder,
                        "env",
                        "JAVA_HOME=" + javaHome(25),
                        distributions.resolve("standalone/build"),
                        distributions.resolve("workstation/target/varve.tar.gz"),
                        folder.resolve("built"))
                .expect(0)
                .out()
                .strip();
        Path place = Files.createDirectories(folder.resolve("with a space"));
        Varve.execute(folder, "tar", "-xzf", archive, "-C", place).expect(0);
        Folders.delete(folder.resolve("built"));
        Path varve = place.resolve("varve/bin/varve");
        Varve.write(
                folder,
                "script",
                "date '" + place.resolve("varve/examples/turtles/analysis.toml") + "' --ess 50 --seed 1 --out run\n");
        assertThat(Varve.execute(
                                folder,
                                "env",
                                "JAVA_HOME=/nonexistent",
                                "VARVE_JAVA_OPTS=-Xshare:on",
                                "sh",
                                "-c",
                                "\"$0\" shell <script",
                                varve)
                        .expect(0)
                        .out())
                .contains("Converged");
        assertThat(folder.resolve("run/report.html")).exists();
        try (Server server = new Server(varve, folder.resolve("server"))) {
            server.submit("one", "density U(1)").expect(200);
            assertThat(server.ended("one").at("state")).isEqualTo("done");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {17, 25})
    @EnabledIfSystemProperty(
            named = "varve.long",
            matches = ".*",
            disabledReason = "it builds Varve again: give -Dvarve.long")
    void aFreshCloneBuildsItselfAndDatesTheExample(int version) throws Exception {
        Varve.execute(folder, "git", "clone", Prerequisites.root().toUri(), "a clone")
                .expect(0);
        assertThat(Varve.execute(
                                folder,
                                "env",
                                "JAVA_HOME=" + javaHome(version),
                                folder.resolve("a clone/varve"),
                                "date",
                                "a clone/examples/turtles/analysis.toml")
                        .expect(0)
                        .out())
                .contains("Converged");
    }
}
