package org.varve.densities;

import org.osgi.service.component.annotations.Component;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;

/** MCMCTree's SN. */
@Component(service = DensityFamily.class)
public final class SkewNormalFamily extends Family {
    public SkewNormalFamily() {
        super(
                "SN",
                "Azzalini's skew normal.",
                DensityParameter.number("location"),
                DensityParameter.number("scale"),
                DensityParameter.number("shape"));
    }

    @Override
    public Density create(DensityArguments arguments) {
        return SkewNormal.from(arguments, "");
    }
}
