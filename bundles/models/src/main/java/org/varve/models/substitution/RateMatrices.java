package org.varve.models.substitution;

import java.util.Arrays;
import java.util.List;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.EigenDecomposition;
import org.varve.api.likelihood.Eigensystem;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.SubstitutionModel;

/** The rate matrices of a model, as its first parameters give them: those of the exchange rates, and then one simplex. */
sealed interface RateMatrices {
    List<ModelParameter> parameters();

    int count();

    /** {@code values} begin with the components of this one's parameters. The same values give the same objects, as far as they can. */
    List<Eigensystem> systems(double[] values);

    /** The share of the sites that follow a matrix. */
    default double weight(double[] values, int matrix) {
        return 1;
    }

    /** One matrix: its exchange rates' parameters, and its frequencies. */
    final class Single implements RateMatrices {
        private record Known(double[] values, List<Eigensystem> systems) {}

        final SubstitutionModel substitution;
        private final List<ModelParameter> parameters;
        private final int size;

        /** Most moves of a model leave its matrix as it was. Any thread may replace this. */
        private volatile Known last = new Known(new double[0], List.of());

        Single(SubstitutionModel substitution, List<ModelParameter> parameters) {
            this.substitution = substitution;
            this.parameters = parameters;
            size = parameters.stream().mapToInt(ModelParameter::size).sum();
        }

        @Override
        public List<ModelParameter> parameters() {
            return parameters;
        }

        @Override
        public int count() {
            return 1;
        }

        @Override
        public List<Eigensystem> systems(double[] values) {
            Known known = last;
            if (!Arrays.equals(known.values(), 0, known.values().length, values, 0, size)) {
                int own = size - substitution.alphabet().states();
                double[] frequencies = Arrays.copyOfRange(values, own, size);
                known = new Known(
                        Arrays.copyOf(values, size),
                        List.of(decompose(
                                substitution.exchangeRates(Arrays.copyOf(values, own), frequencies), frequencies)));
                last = known;
            }
            return known.systems();
        }
    }

    /** Fixed matrices, and their weights. Without those, each matrix goes with one rate category. */
    record Mixed(List<Eigensystem> systems, List<ModelParameter> parameters) implements RateMatrices {
        @Override
        public int count() {
            return systems.size();
        }

        @Override
        public List<Eigensystem> systems(double[] values) {
            return systems;
        }

        @Override
        public double weight(double[] values, int matrix) {
            return parameters.isEmpty() ? 1 : values[matrix];
        }
    }

    /** The reversible matrix with one expected substitution per unit of length. */
    static Eigensystem decompose(double[] exchange, double[] frequencies) {
        int states = frequencies.length;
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
        return new Eigensystem(frequencies, eigenvalues, vectors, inverse);
    }
}
