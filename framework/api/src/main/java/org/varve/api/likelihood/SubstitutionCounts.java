package org.varve.api.likelihood;

/**
 * What one history of substitutions says of the branch lengths. Each site sees the unrooted tree of its own taxa, whose edges
 * are paths of branches. A path whose length rises by the factor f gives the history the factor f^count e^(-hazard (f - 1)).
 *
 * @param paths the branches of each path; the array is never written, and a path may stand in it twice
 * @param counts the substitutions on each path, over all sites
 * @param hazards the rates of leaving the states of the history, integrated along each path, over all sites
 * @param logLikelihood that of the sequences, at the lengths of the draw; unless it is finite, the counts mean nothing
 */
public record SubstitutionCounts(int[][] paths, int[] counts, double[] hazards, double logLikelihood) {}
