package org.varve.densities;

import org.osgi.service.component.annotations.Component;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;

/** A known age, as a flat density so narrow that the other ages have their distribution given that very one. */
@Component(service = DensityFamily.class)
public final class FixedFamily extends Family {
    private static final double HALF_WIDTH = 1e-5;

    public FixedFamily() {
        super("fixed", "A known age, held to within one part in 100,000.", DensityParameter.number("age"));
    }

    @Override
    public Density create(DensityArguments arguments) {
        double age = arguments.positive("age");
        return new SoftBounds(age * (1 - HALF_WIDTH), age * (1 + HALF_WIDTH), 0, 0);
    }
}
