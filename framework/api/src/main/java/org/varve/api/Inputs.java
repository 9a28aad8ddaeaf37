package org.varve.api;

import java.io.BufferedReader;
import java.nio.file.Path;
import java.util.List;

/** The one way in which users' files are read, so that a run can keep what it read and read it again. */
public interface Inputs {
    /** Reads a text file, or throws an {@link InputException} that says why not. */
    Source read(Path file);

    /** Opens a file that may be too large to hold, such as a tree sample. A name that ends in .gz is unpacked. */
    BufferedReader open(Path file);

    /** The files that a path or glob names, relative to a folder, sorted. */
    List<Path> expand(Path folder, String pattern);
}
