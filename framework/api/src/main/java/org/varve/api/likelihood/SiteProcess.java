package org.varve.api.likelihood;

import java.util.Arrays;
import java.util.List;
import org.varve.phylo.SitePatterns;

/**
 * A reversible substitution process with every parameter set, and one expected substitution per unit of length. A site is
 * invariant, or else follows one of the components. Lists and arrays are shared, and never written. Kernels keep what
 * they derive from an {@link Eigensystem} or a list of profiles for as long as they are given that same object.
 *
 * @param components their weights sum to 1, and their mean rate is 1/(1 - invariant)
 * @param frequencies those of the invariant sites, which are usually the mean of all others
 * @param invariant the proportion of sites that never change
 * @param profiles none, or for each pattern the rate matrix that takes the place of every component's
 */
public record SiteProcess(
        List<Component> components, double[] frequencies, double invariant, List<Eigensystem> profiles) {

    /** A share of the variable sites, which follow one rate matrix, multiplied by a rate. */
    public record Component(double weight, double rate, Eigensystem system) {}

    /** A mixture. */
    public SiteProcess(List<Component> components, double[] frequencies, double invariant) {
        this(components, frequencies, invariant, List.of());
    }

    /** A plain process: one rate matrix, and equally likely rates. */
    public SiteProcess(Eigensystem system, double[] rates, double invariant) {
        this(
                Arrays.stream(rates)
                        .mapToObj(rate -> new Component(1.0 / rates.length, rate, system))
                        .toList(),
                system.frequencies(),
                invariant);
    }

    /** A plain process, from the parts of its {@link Eigensystem}. */
    public SiteProcess(
            double[] frequencies,
            double[] eigenvalues,
            double[] eigenvectors,
            double[] inverseEigenvectors,
            double[] rates,
            double invariant) {
        this(new Eigensystem(frequencies, eigenvalues, eigenvectors, inverseEigenvectors), rates, invariant);
    }

    /** This process's weights and rates, with a rate matrix for each pattern. */
    public SiteProcess withProfiles(List<Eigensystem> byPattern) {
        return new SiteProcess(components, frequencies, invariant, byPattern);
    }

    public int states() {
        return frequencies.length;
    }

    /** The simplest kind that describes these values. */
    @SuppressWarnings("ReferenceEquality") // components share a rate matrix by sharing its object
    public ProcessKind kind() {
        if (!profiles.isEmpty()) {
            return ProcessKind.SITE_PROFILES;
        }
        Component first = components.get(0);
        for (Component other : components) {
            if (other.system != first.system || other.weight != first.weight) {
                return ProcessKind.MIXTURE;
            }
        }
        return ProcessKind.PLAIN;
    }

    /** Refuses a kernel that was opened for other patterns, or for another number of components. */
    public void requireShape(SitePatterns patterns, int count) {
        if (components.size() != count
                || states() != patterns.alphabet().states()
                || (!profiles.isEmpty() && profiles.size() != patterns.count())) {
            throw new IllegalArgumentException("The process does not have the shape that its kernel was opened for.");
        }
    }

    /** The rate matrix of a pattern in a component. */
    public Eigensystem system(int component, int pattern) {
        return profiles.isEmpty() ? components.get(component).system : profiles.get(pattern);
    }

    /** The probability that a site is invariant and has one of these states, given as one bit each. */
    public double invariantProbability(int stateSet) {
        double sum = 0;
        for (int rest = invariant > 0 ? stateSet : 0; rest != 0; rest &= rest - 1) {
            sum += frequencies[Integer.numberOfTrailingZeros(rest)];
        }
        return invariant * sum;
    }

    /** The one rate matrix of a plain process. This method and those below refuse any other, which they would misstate. */
    private Eigensystem plain() {
        if (kind() != ProcessKind.PLAIN) {
            throw new IllegalStateException("A process with " + kind().label() + " must be read by its components.");
        }
        return components.get(0).system;
    }

    /** The equally likely rates of a plain process. */
    public double[] rates() {
        plain();
        return components.stream().mapToDouble(Component::rate).toArray();
    }

    public double[] eigenvalues() {
        return plain().eigenvalues();
    }

    public double[] eigenvectors() {
        return plain().eigenvectors();
    }

    public double[] inverseEigenvectors() {
        return plain().inverseEigenvectors();
    }

    public void transitionMatrix(double distance, double[] matrix) {
        plain().transitionMatrix(distance, matrix);
    }

    public double[] rateMatrix() {
        return plain().rateMatrix();
    }
}
