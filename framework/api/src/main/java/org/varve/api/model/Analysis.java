package org.varve.api.model;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.varve.api.command.Arguments;
import org.varve.phylo.Constraint;

/**
 * An analysis with every default resolved.
 *
 * @param name a short name, for a run's folder
 * @param timeUnit "Ma", or empty when the analysis keeps its own unit or has no ages
 * @param settings every resolved setting, as strings, numbers, lists and maps
 * @param runOptions the file's defaults for the common options
 * @param inherited the overrides that give a derived run the same default priors, and leave out the same fossils
 * @param hessians whether the analysis asks for MCMCTree's out.BV
 * @param clades the user's names for sets of taxa
 * @param background empty if the user gave none
 */
public record Analysis(
        String name,
        Model model,
        String timeUnit,
        Map<String, Object> settings,
        Arguments runOptions,
        Map<String, List<String>> inherited,
        Hessians hessians,
        Map<String, BitSet> clades,
        Map<String, Constraint> hypotheses,
        Optional<Constraint> background) {
    /** What {@code usedata = 3} asks for. */
    public enum Hessians {
        UNWANTED,
        BEFORE_DATING,
        /** The file lacks priors, so those of the model only stand in for them, and it must not be sampled. */
        ALONE
    }

    /** This analysis of another model on the same taxa, with no hypotheses to test. */
    public Analysis of(Model other) {
        return new Analysis(
                name,
                other,
                timeUnit,
                settings,
                runOptions,
                inherited,
                Hessians.UNWANTED,
                clades,
                Map.of(),
                Optional.empty());
    }
}
