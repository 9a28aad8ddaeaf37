package org.varve.api.likelihood;

import java.util.BitSet;
import java.util.List;
import org.varve.api.Location;
import org.varve.phylo.Taxa;

/**
 * The log likelihood of one locus to second order, around its best branch lengths.
 *
 * @param taxa the taxa that the locus has
 * @param splits for each branch, the taxa on one side of it
 */
public record BranchHessian(
        Location location, Taxa taxa, List<BitSet> splits, double[] lengths, double[] gradient, double[][] hessian) {}
