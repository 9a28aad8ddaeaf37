package org.varve.launcher;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.apache.felix.framework.Felix;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.wiring.FrameworkWiring;

/** Apache Felix, running a distribution's bundles. */
public final class Microkernel implements AutoCloseable {
    /** Felix's files take under half of this. */
    private static final long STORAGE_BYTES = 2 << 20;

    private final Storage storage;
    private final Felix felix;

    /** The runtime bundle loads the plug-ins, from a folder that need not exist. */
    public Microkernel(Path home, Path plugins, PrintWriter err) throws IOException, BundleException {
        storage = new Storage(
                Path.of(System.getProperty("varve.storage", System.getProperty("java.io.tmpdir"))), STORAGE_BYTES);
        Runtime.getRuntime().addShutdownHook(new Thread(storage::close));
        felix = new Felix(Map.of(
                Constants.FRAMEWORK_STORAGE,
                storage.cache().toString(),
                // JNI binds a library to one class loader, so BEAGLE's binding must outlive its adapter bundle.
                Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA,
                // Jetty logs through SLF4J, which finds its provider on the class path.
                "beagle,org.slf4j;org.slf4j.event;org.slf4j.helpers;org.slf4j.spi;version=2.0.17",
                "varve.home",
                home.toAbsolutePath().toString(),
                "varve.extensions",
                home.resolve("extensions").toString(),
                "varve.plugins",
                plugins.toString(),
                // Left to itself, Jetty would listen on every address as soon as its bundle starts.
                "org.apache.felix.http.enable",
                "false",
                "org.apache.felix.http.host",
                "127.0.0.1",
                "felix.service.urlhandlers",
                "false",
                "felix.log.level",
                "0"));
        felix.start();
        List<Bundle> installed = new ArrayList<>();
        try (Stream<Path> files = Files.list(home.resolve("bundles"))) {
            for (Path jar : files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList()) {
                installed.add(felix.getBundleContext().installBundle("reference:" + jar.toUri()));
            }
        }
        // One resolution serves all. Declarative Services starts first, and then reads the other bundles side by side.
        felix.adapt(FrameworkWiring.class).resolveBundles(installed);
        installed.stream()
                .filter(bundle -> "org.apache.felix.scr".equals(bundle.getSymbolicName()))
                .forEach(bundle -> start(bundle, err));
        installed.parallelStream().forEach(bundle -> start(bundle, err));
    }

    private static void start(Bundle bundle, PrintWriter err) {
        try {
            bundle.start();
        } catch (BundleException e) {
            err.println("The bundle " + bundle.getSymbolicName() + " did not start: " + e.getMessage());
        }
    }

    /** The command line, which the runtime bundle offers under an interface of the JDK. */
    public ToolProvider commandLine() {
        ServiceReference<?>[] references;
        try {
            // An application that embeds Varve may have its own copy of the API, which would hide the service from a
            // plain look-up.
            references = context().getAllServiceReferences(ToolProvider.class.getName(), null);
        } catch (InvalidSyntaxException e) {
            throw new AssertionError("there is no filter", e);
        }
        if (references == null) {
            throw new IllegalStateException("the runtime bundle is missing or did not start");
        }
        return (ToolProvider) context().getService(references[0]);
    }

    public BundleContext context() {
        return felix.getBundleContext();
    }

    @Override
    public void close() throws BundleException {
        felix.stop();
        try {
            felix.waitForStop(10_000);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        storage.close();
    }
}
