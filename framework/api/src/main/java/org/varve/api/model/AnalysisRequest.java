package org.varve.api.model;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which analysis to read.
 *
 * @param directory the folder against which {@code file} and the overrides' paths are resolved
 * @param file a TOML or MCMCTree control file; null when the overrides say everything
 * @param overrides settings that replace the file's, by their key in it, such as {@code model.clock}
 * @param placeholderSites for an analysis without sequences: how many sites of missing data to give it, 0 to refuse it
 *     unless it is prior-only, or -1 to take it as prior-only
 */
public record AnalysisRequest(
        Path directory,
        @Nullable String file,
        Map<String, List<String>> overrides,
        SequenceData.Use use,
        int placeholderSites) {

    /** The key whose values name fossils to leave out: a clade, or {@code clade#2} for its second row. */
    public static final String WITHOUT = "without";

    public AnalysisRequest withSequencesOptional() {
        return withPlaceholderSites(-1);
    }

    public AnalysisRequest withPlaceholderSites(int sites) {
        return new AnalysisRequest(directory, file, overrides, use, sites);
    }

    public AnalysisRequest using(SequenceData.Use other) {
        return new AnalysisRequest(directory, file, overrides, other, placeholderSites);
    }
}
