package org.varve.densities;

import org.osgi.service.component.annotations.Component;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;
import org.varve.api.density.Range;

/** The uniform density between two hard bounds. */
@Component(service = DensityFamily.class)
public final class UniformFamily extends Family {
    public UniformFamily() {
        super(
                "uniform",
                "Flat between two hard bounds.",
                DensityParameter.number("min"),
                DensityParameter.number("max"),
                OFFSET);
    }

    @Override
    public Density create(DensityArguments arguments) {
        Range bounds = bounds(arguments);
        double offset = arguments.number("offset");
        return new SoftBounds(bounds.min() + offset, bounds.max() + offset, 0, 0);
    }
}
