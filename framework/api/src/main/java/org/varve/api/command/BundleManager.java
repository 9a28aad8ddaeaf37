package org.varve.api.command;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Changes the installed bundles while Varve runs. A bundle is given by its number, its symbolic name or, for Varve's own,
 * the end of that. Each change returns the bundle's name and version, or throws an {@code InputException}.
 */
public interface BundleManager {
    List<String> names();

    /** Installs and starts a jar. One that cannot start is removed again. */
    String install(Path jar);

    /** Replaces a bundle from a jar or, without one, from where it came. */
    String update(String bundle, @Nullable Path jar);

    String start(String bundle);

    String stop(String bundle);

    String uninstall(String bundle);
}
