package org.varve.api.model;

import java.util.List;
import java.util.Map;
import org.varve.api.command.Arguments;

/**
 * An analysis with every default resolved.
 *
 * @param name a short name, for a run's folder
 * @param timeUnit "Ma", or empty when the analysis keeps its own unit
 * @param settings every resolved setting, as strings, numbers, lists and maps
 * @param runOptions the file's defaults for the common options
 * @param inherited the overrides that give a derived run the same default priors
 * @param wantsHessians whether the analysis asks for MCMCTree's out.BV
 */
public record Analysis(
        String name,
        DatingModel model,
        String timeUnit,
        Map<String, Object> settings,
        Arguments runOptions,
        Map<String, List<String>> inherited,
        boolean wantsHessians)
        implements ResolvedAnalysis {}
