package org.varve.api.command;

import java.nio.file.Path;
import org.varve.api.Job;
import org.varve.api.Provider;

/** Draws the page of a folder of results, from its files alone. */
public interface ReportWriter extends Provider {
    /** Writes report.html and its figures, replacing any earlier ones. */
    void write(Path folder, Job job);
}
