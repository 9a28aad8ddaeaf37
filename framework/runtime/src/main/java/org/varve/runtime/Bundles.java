package org.varve.runtime;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkEvent;
import org.osgi.framework.wiring.FrameworkWiring;
import org.varve.api.InputException;
import org.varve.text.Spelling;

/** Changes to the installed bundles, with errors that say what is wrong with one. */
final class Bundles {
    static final String REBUILD = "Build it again against this Varve, whose CHANGELOG.md has the steps.";

    private static final Pattern MISSING =
            Pattern.compile("\\(osgi\\.wiring\\.package=([\\w.]+)\\)(?:\\(version>=([\\d.]+)\\))?");

    private Bundles() {}

    /** The framework keeps a copy of the jar, so that the file may change. Without a jar, it reads the location itself. */
    static Bundle install(BundleContext context, String location, @Nullable Path jar) {
        try (InputStream content = jar == null ? null : Files.newInputStream(jar)) {
            Bundle bundle = context.installBundle(location, content);
            if (bundle.getSymbolicName() == null) {
                bundle.uninstall();
                throw new InputException(
                        "The jar is no OSGi bundle: its manifest has no Bundle-SymbolicName.",
                        "Build it as docs/extending.md shows.");
            }
            return bundle;
        } catch (IOException | BundleException e) {
            throw unreadable(e);
        }
    }

    private static InputException unreadable(Exception e) {
        return new InputException(
                "It cannot be installed: " + e.getMessage() + ".",
                "Check that it is a whole jar, and that no other installed bundle has its name and version.");
    }

    static void start(Bundle bundle) {
        Set<String> gone = Catalogue.isShipped(bundle) ? Set.of() : ApiReferences.missingFor(bundle);
        if (!gone.isEmpty()) {
            throw outdated(bundle, "it uses " + Spelling.list(gone) + ", which this one lacks");
        }
        try {
            if (bundle.getHeaders().get(Constants.FRAGMENT_HOST) == null) {
                bundle.start();
            }
        } catch (BundleException e) {
            Matcher missing = MISSING.matcher(String.valueOf(e.getMessage()));
            if (!missing.find()) {
                throw new InputException(
                        "The bundle " + bundle.getSymbolicName() + " did not start: "
                                + Objects.requireNonNullElse(e.getCause(), e) + ".",
                        "Have its author mend it.");
            }
            String needs = "it needs " + missing.group(1) + (missing.group(2) == null ? "" : " " + missing.group(2));
            throw missing.group(1).startsWith("org.varve.")
                    ? outdated(bundle, needs)
                    : new InputException(
                            "The bundle " + bundle.getSymbolicName() + " cannot start: " + needs
                                    + ", which no bundle has.",
                            "Install that library's bundle too.");
        }
    }

    private static InputException outdated(Bundle bundle, String why) {
        return new InputException(
                "The bundle " + bundle.getSymbolicName() + " was built for another version of Varve's API: " + why
                        + ".",
                REBUILD);
    }

    static void stop(Bundle bundle) {
        try {
            bundle.stop();
        } catch (BundleException e) {
            throw new IllegalStateException(
                    "The bundle " + bundle.getSymbolicName() + " did not stop cleanly: " + e.getMessage(), e);
        }
    }

    /** Replaces a bundle's content from a jar or, without one, from where it came. */
    static void update(BundleContext context, Bundle bundle, @Nullable Path jar) {
        stop(bundle);
        try (InputStream content = jar == null ? null : Files.newInputStream(jar)) {
            bundle.update(content);
        } catch (IOException | BundleException e) {
            start(bundle);
            throw unreadable(e);
        }
        refresh(context, bundle);
        start(bundle);
    }

    static void uninstall(BundleContext context, Bundle bundle) {
        try {
            bundle.uninstall();
        } catch (BundleException e) {
            throw new IllegalStateException(
                    "The bundle " + bundle.getSymbolicName() + " could not be removed: " + e.getMessage(), e);
        }
        refresh(context, bundle);
    }

    /** Lets go of a bundle's old classes, and waits until that is done. */
    private static void refresh(BundleContext context, Bundle bundle) {
        CompletableFuture<FrameworkEvent> done = new CompletableFuture<>();
        context.getBundle(Constants.SYSTEM_BUNDLE_ID)
                .adapt(FrameworkWiring.class)
                .refreshBundles(List.of(bundle), done::complete);
        done.orTimeout(1, TimeUnit.MINUTES).join();
    }
}
