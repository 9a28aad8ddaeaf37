package org.varve.server;

import java.io.BufferedReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.varve.api.Inputs;
import org.varve.api.Source;
import org.varve.api.command.Console;

/** Keeps a check's notices, and which files it read. */
final class CheckConsole implements Console, Inputs {
    final List<String> notices = new CopyOnWriteArrayList<>();
    final Set<Path> read = ConcurrentHashMap.newKeySet();

    private final Path directory;
    private final Inputs files;

    CheckConsole(Path directory, Inputs files) {
        this.directory = directory;
        this.files = files;
    }

    @Override
    public Path directory() {
        return directory;
    }

    @Override
    public Inputs inputs() {
        return this;
    }

    @Override
    public void notice(String message) {
        notices.add(message);
    }

    @Override
    public void progress(String message) {}

    @Override
    public Source read(Path file) {
        read.add(permitted(file));
        return files.read(file);
    }

    @Override
    public BufferedReader open(Path file) {
        read.add(permitted(file));
        return files.open(file);
    }

    @Override
    public List<Path> expand(Path folder, String pattern) {
        return files.expand(folder, pattern);
    }

    @Override
    public Path permitted(Path path) {
        return files.permitted(path);
    }

    @Override
    public Path scratch() {
        return files.scratch();
    }
}
