package org.varve.runtime;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.varve.api.Job;
import org.varve.api.Provider;
import org.varve.api.command.Command;
import org.varve.api.density.DensityFamily;

/** The providers that are installed right now. One that is broken is reported and left out, so that it harms no other. */
record Catalogue(BundleContext context, Consumer<String> faults) {
    /** A provider, and the record of its use. */
    record Entry<T extends Provider>(
            T provider, Job.Lease lease, Class<T> service, ServiceReference<T> reference, Bundle bundle) {
        boolean isGone() {
            return reference.getBundle() == null;
        }
    }

    <T extends Provider> List<Entry<T>> find(Class<T> service) {
        List<Entry<T>> entries = new ArrayList<>();
        try {
            for (ServiceReference<T> reference : context.getServiceReferences(service, null)) {
                // It is null if the bundle stopped a moment ago.
                Bundle bundle = reference.getBundle();
                if (bundle != null) {
                    entry(service, reference, bundle).ifPresent(entries::add);
                }
            }
        } catch (InvalidSyntaxException e) {
            throw new AssertionError("there is no filter", e);
        }
        entries.sort(Comparator.comparing(entry -> entry.lease().name(), String.CASE_INSENSITIVE_ORDER));
        return entries;
    }

    private <T extends Provider> Optional<Entry<T>> entry(
            Class<T> service, ServiceReference<T> reference, Bundle bundle) {
        try {
            T provider = requireNonNull(context.getService(reference), "it could not be made");
            requireNonNull(provider.description(), "it has no description");
            if (provider instanceof Command command) {
                requireNonNull(command.parameters(), "it has no parameters");
            }
            if (provider instanceof DensityFamily family && !isShipped(bundle)) {
                provider = service.cast(new GuardedFamily(family, bundle.getSymbolicName()));
            }
            return Optional.of(new Entry<>(
                    provider,
                    new Job.Lease(
                            service.getSimpleName(),
                            requireNonNull(provider.name(), "it has no name"),
                            bundle.getSymbolicName(),
                            bundle.getVersion().toString()),
                    service,
                    reference,
                    bundle));
        } catch (RuntimeException | LinkageError e) {
            if (reference.getBundle() != null) {
                faults.accept("The bundle " + bundle.getSymbolicName() + " has a broken " + service.getSimpleName()
                        + ", which is left out: " + e.getMessage() + ".");
            }
            return Optional.empty();
        }
    }

    /** Whether a bundle is as the distribution has it: a reference into its folder that has not been updated. */
    static boolean isShipped(Bundle bundle) {
        return bundle.getLocation().startsWith("reference:")
                && "Varve".equals(bundle.getHeaders().get(Constants.BUNDLE_VENDOR));
    }
}
