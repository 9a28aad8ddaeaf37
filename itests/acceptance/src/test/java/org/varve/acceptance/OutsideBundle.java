package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.osgi.Builder;
import aQute.bnd.osgi.Jar;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import org.osgi.service.component.annotations.Component;
import org.varve.runs.Folders;
import org.varve.testkit.Prerequisites;

/** Builds a plug-in as its author would: javac and bnd, with nothing of Varve but its API. */
final class OutsideBundle {
    private static final Path RESOURCES = Prerequisites.root().resolve("itests/acceptance/src/test/resources");

    /** The bundles of the last release. That had no varve-runs, which is here as its version 1.0.0. */
    static final Path RELEASED = RESOURCES.resolve("released");

    static final Path CURRENT = Varve.HOME.resolve("bundles");

    private OutsideBundle() {}

    /** Builds {@code plugins/NAME.java}, against the API in a folder of bundles, into a jar in {@code target}. */
    static void build(String name, Path api, Path target) throws Exception {
        Path classes = Files.createTempDirectory(target, ".classes");
        List<File> path = List.of(
                api.resolve("varve-api.jar").toFile(),
                api.resolve("varve-phylo.jar").toFile(),
                new File(Component.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI()));
        assertThat(ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(
                                System.out,
                                System.err,
                                "-proc:none",
                                "-nowarn",
                                "-encoding",
                                "UTF-8",
                                "--release",
                                "17",
                                "-d",
                                classes.toString(),
                                "-cp",
                                path.stream().map(File::toString).collect(Collectors.joining(File.pathSeparator)),
                                RESOURCES.resolve("plugins/" + name + ".java").toString()))
                .isZero();
        try (Builder bnd = new Builder()) {
            String own = "org.example." + name.toLowerCase(Locale.ROOT);
            bnd.setProperty("Bundle-SymbolicName", own);
            bnd.setProperty("Private-Package", own);
            bnd.setProperty("-noimportjava", "true");
            bnd.addClasspath(classes.toFile());
            bnd.addClasspath(path);
            Jar jar = bnd.build();
            assertThat(bnd.getErrors()).isEmpty();
            jar.write(target.resolve(name + ".jar").toFile());
        }
        Folders.delete(classes);
    }
}
