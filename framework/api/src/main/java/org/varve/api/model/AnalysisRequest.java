package org.varve.api.model;

import java.nio.file.Path;
import java.util.LinkedHashMap;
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

    /** The key whose values name fossils to leave out: a tip, a clade, or {@code clade#2} for its second row. */
    public static final String WITHOUT = "without";

    /**
     * The key whose value is the label of the one calibration to keep, beside the root's maximum. With an empty value
     * none is kept, and the root is held at the time scale, for relative ages.
     */
    public static final String ONLY = "only";

    /** The key whose values move fossils: {@code clade=stem}, {@code clade=crown Taxon1 Taxon2}, and so on. */
    public static final String PLACE = "place";

    /**
     * The key that takes the fossil tips out of the tree. Each value {@code fossil=taxa} makes a fossil the minimum of those living
     * taxa's common ancestor.
     */
    public static final String AS_NODES = "as_nodes";

    /** The key of a table of checkpoints to add as calibrations, by their bounds. */
    public static final String CHECKPOINTS = "checkpoints";

    /** The key whose value is the format of a stored run, which keeps the defaults of its release. */
    public static final String DEFAULTS = "defaults";

    /** The key of an analysis whose settings a TOML file starts from. */
    public static final String BASE = "base";

    /** The override by which a command says that it takes {@link Analysis.Hessians#ALONE}. */
    public static final String FIRST_STEP = "mcmctree.first_step";

    /** Also accepts a control file that has no priors and only asks for Hessians, which is otherwise refused. */
    public AnalysisRequest orFirstStep() {
        Map<String, List<String>> more = new LinkedHashMap<>(overrides);
        more.put(FIRST_STEP, List.of());
        return new AnalysisRequest(directory, file, more, use, placeholderSites);
    }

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
