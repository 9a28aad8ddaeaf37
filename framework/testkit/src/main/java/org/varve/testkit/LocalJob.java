package org.varve.testkit;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.varve.api.Job;
import org.varve.api.Provider;
import org.varve.api.command.Arguments;
import org.varve.api.model.Analysis;
import org.varve.api.model.AnalysisReader;
import org.varve.api.model.SequenceData;
import org.varve.host.LocalFolder;
import org.varve.runs.AnalysisOptions;
import org.varve.runs.Providers;
import org.varve.runs.SafeFiles;

/** A job whose providers are a plain list, for tests that need no framework. It keeps its notices. */
public final class LocalJob extends LocalFolder implements Job {
    private final List<Provider> providers;
    private final List<String> notices = Collections.synchronizedList(new ArrayList<>());

    public LocalJob(Path directory, List<? extends Provider> providers) {
        super(directory.toAbsolutePath());
        this.providers = List.copyOf(providers);
    }

    /** A job with every Declarative Services provider on the class path, as the framework would find them. */
    public static LocalJob discovering(Path directory) {
        return new LocalJob(directory, ClassPathProviders.ALL);
    }

    @Override
    public <T extends Provider> List<T> installed(Class<T> service) {
        return providers.stream()
                .filter(service::isInstance)
                .map(service::cast)
                .sorted(Comparator.comparing(Provider::name, String.CASE_INSENSITIVE_ORDER))
                .toList();
    }

    @Override
    public <T extends Provider> Optional<T> lease(Class<T> service, String name) {
        return installed(service).stream()
                .filter(provider -> provider.name().equalsIgnoreCase(name))
                .findFirst();
    }

    @Override
    public List<Lease> leases() {
        return List.of();
    }

    @Override
    public void notice(String message) {
        notices.add(message);
    }

    public List<String> notices() {
        return List.copyOf(notices);
    }

    @Override
    public void progress(String message) {}

    /** Writes a file in the job's folder, and returns this job. */
    public LocalJob with(String name, String text) {
        SafeFiles.replace(directory().resolve(name), text);
        return this;
    }

    /** Reads an analysis file in the job's folder, with {@code KEY=VALUE} overrides. */
    public Analysis analysis(String file, SequenceData.Use use, String... settings) {
        Arguments arguments = new Arguments(Map.of())
                .with(AnalysisOptions.ANALYSIS, List.of(file))
                .with(AnalysisOptions.SET, List.of(settings));
        return Providers.only(this, AnalysisReader.class)
                .read(AnalysisOptions.request(arguments, this).using(use), AnalysisReader.Rooting.DATED, this);
    }
}
