package org.varve.osgi;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.spi.ToolProvider;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.wiring.BundleWire;
import org.osgi.framework.wiring.BundleWiring;
import org.varve.api.density.DensityFamily;

/** Runs as a bundle, where no assertion library is installed. */
public final class Probe {
    private static final Set<String> SHARED = Set.of(
            "org.varve.api",
            "org.varve.phylo",
            "org.varve.statistics",
            "org.varve.text",
            "org.varve.runs",
            "org.varve.domain",
            "org.varve.hppc",
            "org.varve.jebl");

    static void check(boolean holds, Object what) {
        if (!holds) {
            throw new AssertionError(what);
        }
    }

    private static String varve(BundleContext context, String... words) {
        StringWriter text = new StringWriter();
        int status = context.getService(context.getServiceReference(ToolProvider.class))
                .run(new PrintWriter(text), new PrintWriter(text), words);
        return status + " " + text;
    }

    private static List<Bundle> own(BundleContext context) {
        return Arrays.stream(context.getBundles())
                .filter(bundle -> bundle.getSymbolicName().startsWith("org.varve."))
                .toList();
    }

    public void everyBundleIsActive(BundleContext context) {
        check(own(context).size() > 12, own(context));
        own(context).forEach(bundle -> check(bundle.getState() == Bundle.ACTIVE, bundle));
        String outcome = varve(context, "check", System.getProperty("varve.root") + "/examples/turtles/analysis.toml");
        check(outcome.startsWith("0 ") && outcome.contains("on the java backend"), outcome);
    }

    public void bundlesMeetOnlyThroughTheApi(BundleContext context) {
        for (Bundle bundle : own(context)) {
            for (BundleWire wire : bundle.adapt(BundleWiring.class).getRequiredWires("osgi.wiring.package")) {
                String provider = wire.getProvider().getSymbolicName();
                check(!provider.startsWith("org.varve.") || SHARED.contains(provider), wire);
                check(!bundle.getSymbolicName().equals("org.varve.api") || provider.equals("org.varve.phylo"), wire);
            }
        }
    }

    public void aFamilyComesAndGoesWithItsBundle(BundleContext context) throws BundleException {
        Bundle densities = own(context).stream()
                .filter(bundle -> bundle.getSymbolicName().equals("org.varve.densities"))
                .findFirst()
                .orElseThrow();
        densities.stop();
        String without = varve(context, "density", "U(1)");
        densities.start();
        check(without.startsWith("2 ") && without.contains("no density family named 'U'"), without);
        check(varve(context, "density", "U(1)").startsWith("0 "), "the family is back");
    }

    public void twoFamiliesWithOneNameAreAnError(BundleContext context) {
        DensityFamily installed = context.getService(context.getServiceReference(DensityFamily.class));
        ServiceRegistration<DensityFamily> second = context.registerService(DensityFamily.class, installed, null);
        String outcome = varve(context, "density", installed.name() + "(1)");
        second.unregister();
        check(outcome.startsWith("2 ") && outcome.contains("More than one bundle"), outcome);
    }
}
