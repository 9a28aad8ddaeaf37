package org.varve.launcher;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.apache.felix.framework.Felix;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;

/** Apache Felix, running every bundle of a folder. */
public final class Microkernel implements AutoCloseable {
    private final Path storage;
    private final Felix felix;
    private final Thread onInterrupt = new Thread(this::removeStorage);

    public Microkernel(Path bundles, PrintWriter err) throws IOException, BundleException {
        // Launches that shared a storage folder would delete each other's files.
        storage = Files.createTempDirectory("varve-felix");
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        felix = new Felix(Map.of(
                Constants.FRAMEWORK_STORAGE,
                storage.toString(),
                // JNI binds a library to one class loader, so BEAGLE's binding must outlive its adapter bundle.
                Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA,
                "beagle",
                "felix.service.urlhandlers",
                "false",
                "felix.log.level",
                "0"));
        felix.start();
        List<Bundle> installed = new ArrayList<>();
        try (Stream<Path> files = Files.list(bundles)) {
            for (Path jar : files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList()) {
                installed.add(felix.getBundleContext().installBundle("reference:" + jar.toUri()));
            }
        }
        for (Bundle bundle : installed) {
            try {
                bundle.start();
            } catch (BundleException e) {
                err.println("The bundle " + bundle.getSymbolicName() + " did not start: " + e.getMessage());
            }
        }
    }

    /** The command line, which the runtime bundle offers under an interface of the JDK. */
    public ToolProvider commandLine() {
        BundleContext context = felix.getBundleContext();
        ServiceReference<ToolProvider> reference = context.getServiceReference(ToolProvider.class);
        if (reference == null) {
            throw new IllegalStateException("the runtime bundle is missing or did not start");
        }
        return context.getService(reference);
    }

    @Override
    public void close() throws BundleException {
        felix.stop();
        try {
            felix.waitForStop(10_000);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        removeStorage();
    }

    private void removeStorage() {
        if (Files.exists(storage)) {
            try (Stream<Path> files = Files.walk(storage)) {
                files.sorted(Comparator.reverseOrder())
                        .forEach(file -> file.toFile().delete());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
