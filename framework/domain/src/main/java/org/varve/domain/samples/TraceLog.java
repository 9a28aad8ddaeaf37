package org.varve.domain.samples;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.varve.api.Job;
import org.varve.api.Location;

/**
 * The columns of a log from Varve, BEAST, MrBayes, RevBayes, PhyloBayes or MCMCTree, without those that count its states
 * and name its replicates.
 *
 * @param columns by name, every complete row of the file
 * @param categories of the columns that hold categories, whose values are places in these lists
 */
public record TraceLog(Map<String, double[]> columns, Map<String, List<String>> categories, Chain.Log log) {
    public static TraceLog read(Path file, Job job) {
        try (BufferedReader text = job.inputs().open(file)) {
            return new TraceParser(file, TreeSamples.head(file, job), job::notice).read(text);
        } catch (IOException e) {
            throw new Location(file.toString(), 0)
                    .error("The file cannot be read (" + e.getMessage() + ").", "Check that it is whole.");
        }
    }

    public int rows() {
        return log.records().size();
    }
}
