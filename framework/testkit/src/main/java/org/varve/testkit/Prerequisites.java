package org.varve.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;

/** What some tests need and a developer may lack. Such a test skips with a message, but in CI it fails. */
public final class Prerequisites {
    private Prerequisites() {}

    public static void require(boolean present, String what) {
        if (System.getenv("CI") != null) {
            Assertions.assertTrue(present, "CI must have " + what);
        } else if (!present) {
            System.err.println("Skipped: this test needs " + what + ".");
        }
        Assumptions.assumeTrue(present, "This test needs " + what);
    }

    /** The repository's root. */
    public static Path root() {
        return Path.of(System.getProperty("varve.root", ".")).toAbsolutePath().normalize();
    }

    /** A path in the reference material beside the repository. */
    public static Path shared(String path) {
        Path file = root().resolveSibling("shared").resolve(path);
        require(Files.exists(file), "../shared/" + path);
        return file;
    }

    /** A program on the PATH. */
    public static String program(String name) {
        String path = Objects.toString(System.getenv("PATH"), "");
        require(
                Pattern.compile(":").splitAsStream(path).anyMatch(folder -> Files.isExecutable(Path.of(folder, name))),
                "the program " + name);
        return name;
    }
}
