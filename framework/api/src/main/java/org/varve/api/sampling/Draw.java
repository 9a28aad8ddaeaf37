package org.varve.api.sampling;

/**
 * One state of a chain.
 *
 * @param ages by node
 * @param rates by clock, then by the node below the branch
 * @param values every component of {@code DatingModel.parameters()}, in order
 * @param logPrior the density of the ages, the parameters and the log rates, up to a constant
 */
public record Draw(double[] ages, double[][] rates, double[] values, double logPrior, double logLikelihood) {}
