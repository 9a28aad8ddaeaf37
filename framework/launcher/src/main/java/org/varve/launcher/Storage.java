package org.varve.launcher;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.UserPrincipal;
import java.util.Comparator;
import java.util.stream.Stream;

/**
 * A folder for one framework, since launches that shared one would delete each other's files. Its process holds a lock in it.
 * The lock ends with the process, however that dies, so a later launch knows which folders to remove.
 */
final class Storage implements AutoCloseable {
    private static final String STEM = "varve-felix";
    private static final String LOCK = "alive";

    /** Marks this JVM's folders. To open and close a file that it has locked would release the lock. */
    private static final String OWN = STEM + "-" + ProcessHandle.current().pid() + "-";

    private final Path folder;
    private final FileChannel lock;

    /** Refuses a file system that has less room than the framework needs. */
    Storage(Path parent, long bytes) throws IOException {
        folder = create(parent);
        try {
            removeAbandoned(parent, Files.getOwner(folder));
            if (parent.toFile().getUsableSpace() < bytes) {
                throw new IOException("its file system is full");
            }
            // The file gets its name only once it is locked.
            Path draft = folder.resolve("starting");
            lock = FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
            if (tryLock(lock)) {
                Files.move(draft, folder.resolve(LOCK));
            }
        } catch (IOException e) {
            remove(folder);
            throw unusable(parent, e);
        }
    }

    private static Path create(Path parent) throws IOException {
        try {
            return Files.createTempDirectory(parent, OWN);
        } catch (IOException e) {
            throw unusable(parent, e);
        }
    }

    private static IOException unusable(Path parent, IOException cause) {
        return new IOException(
                "No temporary files can be written in " + parent + " (" + cause.getMessage()
                        + ").\n  Make room there, or name another folder in TMPDIR.",
                cause);
    }

    /** Where a file system has no locks, no folder is taken for abandoned. */
    private static boolean tryLock(FileChannel channel) {
        try {
            return channel.tryLock() != null;
        } catch (IOException e) {
            return false;
        }
    }

    private static void removeAbandoned(Path parent, UserPrincipal user) {
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(parent, STEM + "-*")) {
            for (Path other : folders) {
                if (!String.valueOf(other.getFileName()).startsWith(OWN) && isAbandoned(other, user)) {
                    remove(other);
                }
            }
        } catch (IOException e) {
            // Some sites let users write in the folder for temporary files, but not list it.
        }
    }

    private static boolean isAbandoned(Path other, UserPrincipal user) {
        try {
            if (!Files.isDirectory(other, LinkOption.NOFOLLOW_LINKS)
                    || !Files.getOwner(other, LinkOption.NOFOLLOW_LINKS).equals(user)) {
                return false;
            }
            try (FileChannel channel = FileChannel.open(other.resolve(LOCK), StandardOpenOption.WRITE)) {
                return tryLock(channel);
            }
        } catch (IOException e) {
            return false;
        }
    }

    private static void remove(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        } catch (IOException | UncheckedIOException e) {
            // Another launch is removing it too, or has.
        }
    }

    Path cache() {
        return folder.resolve("cache");
    }

    @Override
    public void close() {
        try (lock) {
            remove(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
