package org.varve.densities;

import org.osgi.service.component.annotations.Component;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;

/** MCMCTree's U. */
@Component(service = DensityFamily.class)
public final class UpperBoundFamily extends Family {
    public UpperBoundFamily() {
        super(
                "U",
                "MCMCTree's soft maximum: flat below it, with this probability above.",
                DensityParameter.number("max"),
                tailParameter("right"));
    }

    @Override
    public Density create(DensityArguments arguments) {
        return new SoftBounds(0, arguments.positive("max"), 0, tail(arguments, "right"));
    }
}
