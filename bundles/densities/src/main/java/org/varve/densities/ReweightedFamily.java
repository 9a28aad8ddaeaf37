package org.varve.densities;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;
import org.varve.api.density.Quadrature;
import org.varve.api.density.Range;

/** Another density times a factor whose log is linear between knots and constant beyond them. */
@Component(service = DensityFamily.class)
public final class ReweightedFamily extends Family {
    public ReweightedFamily() {
        super(
                "reweighted",
                "A density times a factor, given as pairs of an age and the factor's log there. 'priors --match' writes these.",
                DensityParameter.parts("base"),
                DensityParameter.list("age, log_factor"));
    }

    @Override
    public Density create(DensityArguments arguments) {
        List<Double> pairs = arguments.list();
        double[] knots = IntStream.range(0, pairs.size() / 2)
                .mapToDouble(k -> pairs.get(2 * k))
                .toArray();
        if (arguments.parts().size() != 1
                || pairs.isEmpty()
                || pairs.size() % 2 != 0
                || IntStream.range(1, knots.length).anyMatch(k -> knots[k] <= knots[k - 1])) {
            throw new InputException(
                    "reweighted needs one density, and then pairs with rising ages.",
                    "Write it like reweighted(1: B(1, 2), 1, 0, 2, -0.5).");
        }
        double highest = IntStream.range(0, knots.length)
                .mapToDouble(k -> pairs.get(2 * k + 1))
                .max()
                .orElseThrow();
        double[] logFactors = IntStream.range(0, knots.length)
                .mapToDouble(k -> pairs.get(2 * k + 1) - highest)
                .toArray();
        Density base = arguments.parts().get(0).density();
        // A mixture stays one, so that a sampler still knows of its gaps.
        List<Density.Part> parts = new ArrayList<>();
        for (Density.Part part : base.parts().isEmpty() ? List.of(new Density.Part(1, base)) : base.parts()) {
            double mass = new Quadrature(new Reweighted(part.density(), knots, logFactors, 0)).mass();
            if (mass > 0) {
                parts.add(new Density.Part(
                        part.weight() * mass, new Reweighted(part.density(), knots, logFactors, Math.log(mass))));
            }
        }
        if (parts.isEmpty()) {
            throw new InputException(
                    "The factors leave the density no mass.", "Give logs of factors, not the factors.");
        }
        return parts.size() == 1 ? parts.get(0).density() : new Mixture(parts, base.specified());
    }

    private record Reweighted(Density base, double[] knots, double[] logFactors, double logMass) implements Density {
        @Override
        public double logDensity(double x) {
            int found = Arrays.binarySearch(knots, x);
            int above = found >= 0 ? found : -found - 1;
            double logFactor = logFactors[Math.min(above, knots.length - 1)];
            if (above > 0 && above < knots.length) {
                logFactor +=
                        (logFactors[above - 1] - logFactor) * (knots[above] - x) / (knots[above] - knots[above - 1]);
            }
            return base.logDensity(x) + logFactor - logMass;
        }

        @Override
        public Density specified() {
            return base.specified();
        }

        @Override
        public Range support() {
            return base.support();
        }

        @Override
        public Range statedBounds() {
            return base.statedBounds();
        }

        @Override
        public List<Double> landmarks() {
            return Stream.concat(base.landmarks().stream(), Arrays.stream(knots).boxed())
                    .toList();
        }
    }
}
