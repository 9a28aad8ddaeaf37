package org.varve.api.model;

import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import org.varve.api.command.Arguments;
import org.varve.phylo.Constraint;

/**
 * An analysis for the sampler of topologies, with every default resolved. The first five parts are as in {@link Analysis}.
 *
 * @param clades the user's names for sets of taxa
 * @param background empty if the user gave none
 */
public record TreeAnalysis(
        String name,
        TreeModel model,
        String timeUnit,
        Map<String, Object> settings,
        Arguments runOptions,
        Map<String, BitSet> clades,
        Map<String, Constraint> hypotheses,
        Optional<Constraint> background)
        implements ResolvedAnalysis {}
