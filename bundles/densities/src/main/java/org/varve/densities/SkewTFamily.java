package org.varve.densities;

import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;
import org.varve.statistics.SkewT;

/** MCMCTree's ST. */
@Component(service = DensityFamily.class)
public final class SkewTFamily extends Family {
    public SkewTFamily() {
        super(
                "ST",
                "Azzalini's skew t, with df degrees of freedom.",
                Stream.of("location", "scale", "shape", "df")
                        .map(DensityParameter::number)
                        .toArray(DensityParameter[]::new));
    }

    @Override
    public Density create(DensityArguments arguments) {
        return new SkewT(
                arguments.number("location"),
                arguments.positive("scale"),
                arguments.number("shape"),
                arguments.positive("df"));
    }
}
