package org.varve.runtime;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.varve.api.InputException;

/** Keeps the framework in step with the user's plug-in folder, and loads the extensions that only one command needs. */
final class Plugins {
    private static final String PREFIX = "plugin:";

    private final BundleContext context;
    private final Map<Path, String> stamps = new HashMap<>();
    private final Map<Path, String> faults = new TreeMap<>();

    Plugins(BundleContext context) {
        this.context = context;
    }

    private List<Path> children(String property, String below) {
        String folder = context.getProperty(property);
        File[] files = folder == null ? null : Path.of(folder, below).toFile().listFiles();
        return Arrays.stream(files == null ? new File[0] : files)
                .filter(file -> !file.getName().startsWith("."))
                .map(File::toPath)
                .sorted()
                .toList();
    }

    private List<Path> jars(String property, String below) {
        return children(property, below).stream()
                .filter(file -> file.toString().endsWith(".jar"))
                .toList();
    }

    /** Installs, updates and removes bundles as their files have come, changed and gone. Returns what is wrong with any. */
    synchronized List<String> update() {
        Map<Path, String> now = jars("varve.plugins", "").stream()
                .collect(Collectors.toMap(
                        jar -> jar,
                        jar -> jar.toFile().lastModified() + " " + jar.toFile().length(),
                        (first, second) -> first,
                        TreeMap::new));
        if (!now.equals(stamps)) {
            List<Bundle> stale = Arrays.stream(context.getBundles())
                    .filter(bundle -> bundle.getLocation().startsWith(PREFIX))
                    .filter(bundle -> {
                        Path jar = Path.of(bundle.getLocation().substring(PREFIX.length()));
                        return !now.containsKey(jar) || !now.get(jar).equals(stamps.get(jar));
                    })
                    .toList();
            stale.forEach(bundle -> Bundles.uninstall(context, bundle));
            faults.clear();
            Map<Path, Bundle> installed = new TreeMap<>();
            now.keySet()
                    .forEach(jar ->
                            attempt(jar, () -> installed.put(jar, Bundles.install(context, PREFIX + jar, jar))));
            installed.forEach((jar, bundle) -> attempt(jar, () -> Bundles.start(bundle)));
            stamps.clear();
            stamps.putAll(now);
        }
        return List.copyOf(faults.values());
    }

    private void attempt(Path jar, Runnable step) {
        try {
            step.run();
        } catch (InputException e) {
            faults.put(jar, "The plug-in " + jar + " is not used. " + e.fault() + " " + e.mend());
        }
    }

    /** The description of each extension, by the command that it brings. */
    Map<String, String> extensions() {
        Map<String, String> extensions = new TreeMap<>();
        for (Path folder : children("varve.extensions", "")) {
            try {
                extensions.put(
                        String.valueOf(folder.getFileName()),
                        Files.readString(folder.resolve("description.txt")).strip());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return extensions;
    }

    synchronized void load(String extension) {
        jars("varve.extensions", extension).stream()
                .map(jar -> Bundles.install(context, "reference:" + jar.toUri(), null))
                .toList()
                .stream()
                // Gogo's JLine bundle is here for its commands. Started, it would open a shell of its own.
                .filter(bundle -> !bundle.getSymbolicName().equals("org.apache.felix.gogo.jline"))
                .forEach(Bundles::start);
    }
}
