package org.varve.host;

import java.nio.file.Path;
import org.varve.api.Inputs;

/** Where a console or a job works that may read any of this machine's files. */
public abstract class LocalFolder {
    private final Path directory;

    protected LocalFolder(Path directory) {
        this.directory = directory;
    }

    public final Path directory() {
        return directory;
    }

    public final Inputs inputs() {
        return new LocalInputs(directory);
    }
}
