package org.varve.api;

import java.io.BufferedReader;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** The one way in which users' files are read, so that a run can keep what it read and read it again. */
public interface Inputs {
    /** Reads a text file, or throws an {@link InputException} that says why not. */
    Source read(Path file);

    /** Opens a file that may be too large to hold, such as a tree sample. A name that ends in .gz is unpacked. */
    BufferedReader open(Path file);

    /** The files that a path or glob names, relative to a folder, sorted. */
    List<Path> expand(Path folder, String pattern);

    /** The path itself, or an {@link InputException} if the job may not touch it. Any other use of a user's path asks first. */
    default Path permitted(Path path) {
        return path;
    }

    /** Whether these are the files of a run that began in format 1, which must mean to its end what they meant then. */
    default boolean followsFormatOne() {
        return false;
    }

    /**
     * A text that is slow to make of the files, and that a run must have the same of when it resumes.
     *
     * @param name a word that changes with all that the text depends on
     */
    default String computed(String name, Supplier<String> making) {
        return making.get();
    }

    /** The folder for temporary files. */
    default Path scratch() {
        return Path.of(System.getProperty("java.io.tmpdir"));
    }
}
