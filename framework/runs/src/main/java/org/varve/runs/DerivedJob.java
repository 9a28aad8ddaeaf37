package org.varve.runs;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.varve.api.Inputs;
import org.varve.api.Job;
import org.varve.api.Provider;

/**
 * A job with its own files or its own voice, and another job's providers.
 *
 * @param standIns for some services, the provider that is leased whatever name is asked for
 * @param chosen the providers that the user chose, if they are not the parent's
 * @param check may stop the work by an exception, whenever that asks to proceed
 */
public record DerivedJob(
        Job parent,
        Path directory,
        Inputs inputs,
        BiConsumer<Job.Notice, String> notices,
        Consumer<String> status,
        Map<Class<?>, Provider> standIns,
        Optional<Map<String, String>> chosen,
        Runnable check)
        implements Job {
    public DerivedJob(Job parent, Path directory, Inputs inputs, Consumer<String> notices, Consumer<String> status) {
        this(parent, directory, inputs, (kind, notice) -> notices.accept(notice), status, Map.of(), Optional.empty());
    }

    public DerivedJob(
            Job parent,
            Path directory,
            Inputs inputs,
            BiConsumer<Job.Notice, String> notices,
            Consumer<String> status,
            Map<Class<?>, Provider> standIns,
            Optional<Map<String, String>> chosen) {
        this(parent, directory, inputs, notices, status, standIns, chosen, () -> {});
    }

    /** The same job with other providers. */
    public static Job using(Job job, Map<Class<?>, Provider> standIns, Map<String, String> choices) {
        return new DerivedJob(
                job, job.directory(), job.inputs(), job::notice, job::progress, standIns, Optional.of(choices));
    }

    /** The same job, with one more reason to stop. */
    public static Job checked(Job job, Consumer<String> status, Runnable check) {
        return new DerivedJob(
                job, job.directory(), job.inputs(), job::notice, status, Map.of(), Optional.empty(), check);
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
    public Map<String, String> choices() {
        return chosen.orElseGet(parent::choices);
    }

    @Override
    public Optional<String> standard(Class<? extends Provider> service) {
        return parent.standard(service);
    }

    @Override
    public void notice(String message) {
        notice(Notice.ANALYSIS, message);
    }

    @Override
    public void notice(Notice kind, String message) {
        notices.accept(kind, message);
    }

    @Override
    public void progress(String message) {
        status.accept(message);
        check.run();
    }

    @Override
    public void proceed() {
        parent.proceed();
        check.run();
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
