package org.varve.runtime;

import java.util.List;
import java.util.Optional;
import org.varve.api.Citation;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;
import org.varve.api.density.Quadrature;
import org.varve.api.density.Range;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** A plug-in's density family, held to its contract. A density that breaks it fails the job that uses it, by name. */
final class GuardedFamily implements DensityFamily {
    private static final double MASS_TOLERANCE = 1e-3;

    private final DensityFamily family;
    private final String bundle;
    private final List<DensityParameter> parameters;

    GuardedFamily(DensityFamily family, String bundle) {
        this.family = family;
        this.bundle = bundle;
        parameters = List.copyOf(family.parameters());
    }

    @Override
    public String name() {
        return family.name();
    }

    @Override
    public String description() {
        return family.description();
    }

    @Override
    public List<Citation> citations() {
        return family.citations();
    }

    @Override
    public List<DensityParameter> parameters() {
        return parameters;
    }

    @Override
    public boolean isForStems() {
        return family.isForStems();
    }

    @Override
    public Optional<String> caveat() {
        return family.caveat();
    }

    @Override
    public Density create(DensityArguments arguments) {
        Density density = new Guarded(family.create(arguments));
        double mass = new Quadrature(density).mass();
        if (!(Math.abs(mass - 1) <= MASS_TOLERANCE)) {
            throw fault("is not normalised: it integrates to " + Numbers.rounded(mass, 5));
        }
        return density;
    }

    private IllegalStateException fault(String what) {
        return new IllegalStateException("The density " + Spelling.quote(name()) + " of the bundle " + bundle + " "
                + what + ".\n  Have its author mend it, or use another family.");
    }

    private final class Guarded implements Density {
        private final Density density;

        Guarded(Density density) {
            this.density = density;
        }

        private double checked(double value, String what, double argument) {
            if (Double.isNaN(value)) {
                throw fault("gave NaN for its " + what + " at " + argument);
            }
            return value;
        }

        @Override
        public double logDensity(double x) {
            return checked(density.logDensity(x), "log density", x);
        }

        @Override
        public Range support() {
            return density.support();
        }

        @Override
        public List<Double> landmarks() {
            return density.landmarks();
        }

        @Override
        public double cdf(double x) {
            return checked(density.cdf(x), "CDF", x);
        }

        @Override
        public double quantile(double probability) {
            return checked(density.quantile(probability), "quantile", probability);
        }

        @Override
        public double mean() {
            return density.mean();
        }

        @Override
        public double sd() {
            return density.sd();
        }

        @Override
        public double logDensitySlope(double x) {
            return density.logDensitySlope(x);
        }

        @Override
        public Range statedBounds() {
            return density.statedBounds();
        }

        @Override
        public List<Part> parts() {
            return density.parts();
        }

        @Override
        public Density specified() {
            Density specified = density.specified();
            return specified.equals(density) ? this : new Guarded(specified);
        }
    }
}
