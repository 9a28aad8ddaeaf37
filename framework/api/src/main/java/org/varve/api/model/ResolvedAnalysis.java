package org.varve.api.model;

import java.util.Map;
import org.varve.api.command.Arguments;

/** An analysis on one topology, or over many. */
public sealed interface ResolvedAnalysis permits Analysis, TreeAnalysis {
    String name();

    Map<String, Object> settings();

    Arguments runOptions();
}
