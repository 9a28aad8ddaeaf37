package org.varve.api;

/**
 * A paper that a methods paragraph cites.
 *
 * @param work as it stands in a sentence: "Pyron 2010"
 * @param source where it appeared: "Systematic Biology 59: 185–194"
 */
public record Citation(String work, String source) {}
