package org.varve.api;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One command at work: its providers, its files and its voice. */
public interface Job {
    /** The provider that a job used, and the bundle that it came from. */
    record Lease(String service, String name, String bundle, String version) {}

    /** What a notice is about. */
    enum Notice {
        /** The analysis or its results. A run's record and its report keep such a notice. */
        ANALYSIS,
        /** The work at hand, such as where it began or what held it up. It is shown, and not kept. */
        PROGRESS
    }

    /** Every installed provider of a service, sorted by name. */
    <T extends Provider> List<T> installed(Class<T> service);

    /** The provider with this name, recorded as used. Two providers with one name are an error. */
    <T extends Provider> Optional<T> lease(Class<T> service, String name);

    List<Lease> leases();

    /** The names of the providers that the user chose, by their services' simple names. */
    default Map<String, String> choices() {
        return Map.of();
    }

    /** The name of the provider that Varve itself brings for a service, if that is installed and is one alone. */
    default Optional<String> standard(Class<? extends Provider> service) {
        return Optional.empty();
    }

    /** The folder against which relative paths are resolved. */
    Path directory();

    /** The files that this job may read. */
    Inputs inputs();

    /** Tells the user something that they must know about their analysis. */
    void notice(String message);

    default void notice(Notice kind, String message) {
        notice(message);
    }

    /** Says how far the work is. Each message replaces the last, and some may never be shown. It also calls {@link #proceed}. */
    void progress(String message);

    /** Throws {@link JobStopped} if the job must stop. Long work calls it, or {@link #progress}, about once a second. */
    default void proceed() {}

    /** The {@link System#nanoTime} since which its user has waited. A process of its own counts its start. */
    default long waitedSince() {
        return System.nanoTime();
    }

    /** Says where the job's run is recorded. Only the first folder counts: any others are runs inside it. */
    default void recordedIn(Path folder) {}

    default Optional<Path> folder() {
        return Optional.empty();
    }
}
