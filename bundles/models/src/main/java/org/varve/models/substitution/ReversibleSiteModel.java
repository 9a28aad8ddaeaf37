package org.varve.models.substitution;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.EigenDecomposition;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.model.Domain;
import org.varve.api.model.ModelJump;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.Ridge;
import org.varve.api.model.SiteModel;
import org.varve.api.model.SubstitutionModel;
import org.varve.phylo.Alphabet;

/**
 * A reversible model with +I and +G. Its parameters are the substitution model's own, then the frequencies, then the
 * invariant proportion if it has one, then the gamma shape if it has more than one category.
 */
record ReversibleSiteModel(
        String notation,
        SubstitutionModel substitution,
        List<ModelParameter> parameters,
        boolean hasInvariant,
        int categories)
        implements SiteModel {

    @Override
    public SiteProcess process(double[] values) {
        int states = substitution.alphabet().states();
        int next = substitution.parameters().stream()
                .mapToInt(ParameterDeclaration::size)
                .sum();
        double[] frequencies = Arrays.copyOfRange(values, next, next + states);
        double[] exchange = substitution.exchangeRates(Arrays.copyOf(values, next), frequencies);
        double invariant = hasInvariant ? values[next + states] : 0;
        double[] rates =
                categories > 1 ? GammaCategories.rates(values[values.length - 1], categories) : new double[] {1};
        Arrays.setAll(rates, k -> rates[k] / (1 - invariant));

        // With D = diag(√π), D Q D⁻¹ is symmetric: it is U Λ Uᵀ, and so V = D⁻¹ U.
        double[] roots = Arrays.stream(frequencies).map(Math::sqrt).toArray();
        double[][] symmetric = new double[states][states];
        double meanRate = 0;
        for (int i = 0, pair = 0; i < states; i++) {
            for (int j = i + 1; j < states; j++, pair++) {
                symmetric[i][j] = exchange[pair] * roots[i] * roots[j];
                symmetric[j][i] = symmetric[i][j];
                symmetric[i][i] -= exchange[pair] * frequencies[j];
                symmetric[j][j] -= exchange[pair] * frequencies[i];
                meanRate += 2 * exchange[pair] * frequencies[i] * frequencies[j];
            }
        }
        EigenDecomposition eigen = new EigenDecomposition(new Array2DRowRealMatrix(symmetric, false));
        double[] eigenvalues = new double[states];
        double[] vectors = new double[states * states];
        double[] inverse = new double[states * states];
        for (int k = 0; k < states; k++) {
            // They come in falling order, and the first is 0 but for rounding.
            eigenvalues[k] = k == 0 ? 0 : Math.min(0, eigen.getRealEigenvalue(k) / meanRate);
            double[] vector = eigen.getEigenvector(k).toArray();
            for (int i = 0; i < states; i++) {
                vectors[i * states + k] = vector[i] / roots[i];
                inverse[k * states + i] = vector[i] * roots[i];
            }
        }
        return new SiteProcess(frequencies, eigenvalues, vectors, inverse, rates, invariant);
    }

    @Override
    public List<Ridge> ridges() {
        List<Ridge> ridges = new ArrayList<>();
        int own = substitution.parameters().size();
        int states = substitution.alphabet().states();
        int firstFrequency = parameters.subList(0, own).stream()
                .mapToInt(ModelParameter::size)
                .sum();
        if (hasInvariant
                && categories > 1
                && parameters.get(own + 1).isFree()
                && parameters.get(own + 2).isFree()) {
            ridges.add(SubstitutionRidges.keepingVariance(firstFrequency + states));
        }
        // A simplex with a part for each pair of nucleotides is their exchange rates.
        if (own > 0
                && substitution.alphabet() == Alphabet.DNA
                && parameters.get(0).isFree()
                && parameters.get(0).domain() == Domain.SIMPLEX
                && parameters.get(0).size() == 6) {
            ridges.add(SubstitutionRidges.byTransitions());
            for (int state = 0; parameters.get(own).isFree() && state < states; state++) {
                ridges.add(SubstitutionRidges.keepingFlows(firstFrequency, states, state));
            }
        }
        return ridges;
    }

    @Override
    public Optional<ModelJump> jump() {
        // With any of the model's own values fixed, there is nothing to jump between.
        return substitution
                .jump()
                .filter(jump -> parameters.subList(0, substitution.parameters().size()).stream()
                        .allMatch(ModelParameter::isFree));
    }
}
