package org.varve.runtime;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.varve.api.Job;
import org.varve.api.Provider;

/** The providers that are installed right now. */
record Catalogue(BundleContext context) {
    /** A provider, and the record of its use. */
    record Entry<T extends Provider>(T provider, Job.Lease lease) {}

    <T extends Provider> List<Entry<T>> find(Class<T> service) {
        List<Entry<T>> entries = new ArrayList<>();
        try {
            for (ServiceReference<T> reference : context.getServiceReferences(service, null)) {
                T provider = context.getService(reference);
                Bundle bundle = reference.getBundle();
                // Either is null if the bundle stopped a moment ago.
                if (provider != null && bundle != null) {
                    String version = bundle.getVersion().toString();
                    entries.add(new Entry<>(
                            provider,
                            new Job.Lease(
                                    service.getSimpleName(), provider.name(), bundle.getSymbolicName(), version)));
                }
            }
        } catch (InvalidSyntaxException e) {
            throw new AssertionError("there is no filter", e);
        }
        entries.sort(Comparator.comparing(entry -> entry.provider().name(), String.CASE_INSENSITIVE_ORDER));
        return entries;
    }
}
