package org.varve.runs;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.varve.api.Inputs;
import org.varve.api.Job;
import org.varve.api.Provider;

/**
 * A job with its own files or its own voice, and another job's providers.
 *
 * @param standIns for some services, the provider that is leased whatever name is asked for
 */
public record DerivedJob(
        Job parent,
        Path directory,
        Inputs inputs,
        Consumer<String> notices,
        Consumer<String> status,
        Map<Class<?>, Provider> standIns)
        implements Job {
    public DerivedJob(Job parent, Path directory, Inputs inputs, Consumer<String> notices, Consumer<String> status) {
        this(parent, directory, inputs, notices, status, Map.of());
    }

    /** A part of a larger job, whose progress is shown under a label, and whose notices that job has already given. */
    public static Job part(Job whole, String label) {
        return new DerivedJob(
                whole,
                whole.directory(),
                whole.inputs(),
                notice -> {},
                progress -> whole.progress(label + ": " + progress));
    }

    @Override
    public <T extends Provider> List<T> installed(Class<T> service) {
        return parent.installed(service);
    }

    @Override
    public <T extends Provider> Optional<T> lease(Class<T> service, String name) {
        return standIns.containsKey(service)
                ? Optional.of(service.cast(standIns.get(service)))
                : parent.lease(service, name);
    }

    @Override
    public List<Lease> leases() {
        return parent.leases();
    }

    @Override
    public void notice(String message) {
        notices.accept(message);
    }

    @Override
    public void progress(String message) {
        status.accept(message);
    }

    @Override
    public void proceed() {
        parent.proceed();
    }

    @Override
    public void recordedIn(Path folder) {
        parent.recordedIn(folder);
    }

    @Override
    public Optional<Path> folder() {
        return parent.folder();
    }
}
