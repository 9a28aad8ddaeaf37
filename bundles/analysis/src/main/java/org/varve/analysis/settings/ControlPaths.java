package org.varve.analysis.settings;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.varve.api.InputException;
import org.varve.api.Inputs;
import org.varve.api.Job;
import org.varve.api.Location;
import org.varve.api.Source;

/** Finds the files that a control file names: beside it, or else in the working folder, where MCMCTree looks. */
record ControlPaths(Path beside, Path working, Inputs inputs, Job job) {
    Setting setting(String key, String path, Location at) {
        return new Setting(key, List.of(path), at, at.blame(() -> folder(path, at)));
    }

    private Path folder(String path, Location at) {
        Path near = beside.resolve(path).normalize();
        Path far = working.resolve(path).normalize();
        Optional<Source> inWorking = near.equals(far) ? Optional.empty() : find(far);
        if (inWorking.isEmpty()) {
            return beside;
        }
        Optional<Source> own = find(near);
        own.filter(source -> !source.text().equals(inWorking.get().text()))
                .ifPresent(source -> job.notice(at + ": " + source.name()
                        + ", beside the control file, is used. MCMCTree, run from here, would read "
                        + inWorking.get().name() + ", which differs."));
        return own.isPresent() ? beside : working;
    }

    /** A fault in a file's content has a place; a file that is absent has none. */
    private Optional<Source> find(Path file) {
        try {
            return Optional.of(inputs.read(file));
        } catch (InputException e) {
            if (e.location().isPresent()) {
                throw e;
            }
            return Optional.empty();
        }
    }
}
