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
 * @param wantsHessians whether the analysis asks for MCMCTree's out.BV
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
        boolean wantsHessians,
        Map<String, BitSet> clades,
        Map<String, Constraint> hypotheses,
        Optional<Constraint> background) {
    /** This analysis of another model on the same taxa, with no hypotheses to test. */
    public Analysis of(Model other) {
        return new Analysis(
                name, other, timeUnit, settings, runOptions, inherited, false, clades, Map.of(), Optional.empty());
    }
}
