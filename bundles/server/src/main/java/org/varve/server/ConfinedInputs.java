package org.varve.server;

import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import org.varve.api.InputException;
import org.varve.api.Inputs;
import org.varve.api.Source;
import org.varve.host.LocalInputs;

/** The files inside one folder, and no others, whatever dots, globs or links lead out of it. */
record ConfinedInputs(Path root) implements Inputs {
    @Override
    public Path permitted(Path path) {
        Path target = root.resolve(path).normalize();
        if (!target.startsWith(root) || !real(target).startsWith(real(root))) {
            throw outside();
        }
        return target;
    }

    /** Says nothing of the path, which might tell what lies outside. */
    private static InputException outside() {
        return new InputException(
                "The path leads out of the job's folder.", "Upload the file, and name it by a relative path.");
    }

    /** Where the part of a path that exists really is. A link to nothing has no such place. */
    private static Path real(Path path) {
        Path existing = path;
        while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
            existing = requireNonNull(existing.getParent());
        }
        try {
            return existing.toRealPath();
        } catch (IOException e) {
            throw outside();
        }
    }

    @Override
    public Path scratch() {
        return root;
    }

    @Override
    public Source read(Path file) {
        return new LocalInputs(root).read(permitted(file));
    }

    @Override
    public BufferedReader open(Path file) {
        return new LocalInputs(root).open(permitted(file));
    }

    @Override
    public List<Path> expand(Path folder, String pattern) {
        // Dots are resolved first, so that a wildcard is never tried on a folder outside.
        Path inside = root.relativize(permitted(permitted(folder).resolve(pattern)));
        return new LocalInputs(root)
                .expand(root, inside.toString()).stream().map(this::permitted).toList();
    }
}
