package org.varve.server;

import jakarta.servlet.http.HttpServletResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.varve.runs.Folders;

/** What a draft's files take of their limits. They are counted once, since a study may send thousands, one by one. */
final class Room {
    private static final int MOST_FILES = 10_000;

    private int files;
    private long bytes;

    Room(List<Path> held) {
        held.forEach(file -> add(file, 1));
    }

    /** Counts a file in or, with the sign -1, out. One that is not there counts for nothing. */
    void add(Path file, int sign) {
        if (Files.isRegularFile(file)) {
            files += sign;
            bytes += sign * file.toFile().length();
        }
    }

    /** Refuses a file that would not fit, in place of any of its name. */
    void require(Path target, long size, long limit) {
        if ((Files.isDirectory(target) && !Folders.files(target).isEmpty())
                || Stream.iterate(target.getParent(), Objects::nonNull, Path::getParent)
                        .anyMatch(Files::isRegularFile)) {
            throw new Refusal(HttpServletResponse.SC_CONFLICT, "One name cannot be both a file and a folder.");
        }
        boolean replaces = Files.isRegularFile(target);
        if ((!replaces && files >= MOST_FILES)
                || size > limit - bytes + (replaces ? target.toFile().length() : 0)) {
            throw new Refusal(
                    HttpServletResponse.SC_REQUEST_ENTITY_TOO_LARGE,
                    "A job may have " + MOST_FILES + " files, and " + (limit >> 20) + " MiB in all.");
        }
    }
}
