package org.varve.models.substitution;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.InputException;
import org.varve.api.model.Domain;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.ParameterDeclaration;
import org.varve.api.model.SiteModelParser;
import org.varve.host.Limits;

/** How the rates of the variable sites differ. Their mean is 1. */
sealed interface SiteRates {
    int MOST_FREE = 20;

    int count();

    List<ModelParameter> parameters();

    /** {@code values} are the components of this one's own parameters. */
    double[] rates(double[] values);

    default double weight(double[] values, int category) {
        return 1.0 / count();
    }

    /**
     * The rates of a term such as {@code G4} or {@code R3{...}}.
     *
     * @param alike whether the categories differ in nothing but their rates
     */
    static SiteRates of(@Nullable Term term, boolean alike, SiteModelParser.Binder binder) {
        if (term == null) {
            return new Equal();
        }
        double[] given = term.values();
        if (term.name().startsWith("G")) {
            int count = term.count(4, Limits.CATEGORIES);
            return new Gamma(
                    count,
                    List.of(Term.bind(
                            binder,
                            ParameterDeclaration.number("alpha", Domain.POSITIVE, "exponential(mean=1)"),
                            given)));
        }
        int count = term.count(4, MOST_FREE);
        if (given != null && given.length != 2 * count) {
            throw new InputException(
                    "+R" + count + " takes " + 2 * count + " values in braces, not " + given.length + ".",
                    "Give each category's weight and then its rate, or no values.");
        }
        List<ModelParameter> parameters = new ArrayList<>();
        for (String name : List.of("rate_weights", "free_rates")) {
            int offset = parameters.size();
            parameters.add(Term.bind(
                    binder,
                    ParameterDeclaration.simplex(
                            name,
                            Term.numbered(count).stream()
                                    .map(number -> alike ? number : "matrix" + number)
                                    .toList()),
                    given == null
                            ? null
                            : IntStream.range(0, count)
                                    .mapToDouble(k -> given[2 * k + offset])
                                    .toArray()));
        }
        return new Free(count, List.copyOf(parameters), alike && given == null);
    }

    /** One rate. */
    record Equal() implements SiteRates {
        @Override
        public int count() {
            return 1;
        }

        @Override
        public List<ModelParameter> parameters() {
            return List.of();
        }

        @Override
        public double[] rates(double[] values) {
            return new double[] {1};
        }
    }

    /** Equally likely parts of a gamma density, each at its mean. */
    final class Gamma implements SiteRates {
        private record Known(double shape, double[] rates) {}

        private final int count;
        private final List<ModelParameter> parameters;

        /** Most moves of a model leave its shape as it was. Any thread may replace this. */
        private volatile Known last = new Known(Double.NaN, new double[0]);

        Gamma(int count, List<ModelParameter> parameters) {
            this.count = count;
            this.parameters = parameters;
        }

        @Override
        public int count() {
            return count;
        }

        @Override
        public List<ModelParameter> parameters() {
            return parameters;
        }

        @Override
        public double[] rates(double[] values) {
            Known known = last;
            if (known.shape() != values[0]) {
                known = new Known(values[0], GammaCategories.rates(values[0], count));
                last = known;
            }
            return known.rates().clone();
        }
    }

    /**
     * Free weights, and then a simplex that gives the rates but for their scale (Yang 1995).
     *
     * @param rising whether that simplex holds spacings: the k-th of K, over K - k + 1, is the step up to the k-th rate.
     *     Flat spacings are then flat rates put in order (Rényi 1953), so the prior is the usual one, and no labels can switch.
     */
    record Free(int count, List<ModelParameter> parameters, boolean rising) implements SiteRates {
        @Override
        public double[] rates(double[] values) {
            double[] rates = new double[count];
            double mean = 0;
            for (int k = 0; k < count; k++) {
                rates[k] = rising ? (k == 0 ? 0 : rates[k - 1]) + values[count + k] / (count - k) : values[count + k];
                mean += values[k] * rates[k];
            }
            for (int k = 0; k < count; k++) {
                rates[k] /= mean;
            }
            return rates;
        }

        @Override
        public double weight(double[] values, int category) {
            return values[category];
        }
    }
}
