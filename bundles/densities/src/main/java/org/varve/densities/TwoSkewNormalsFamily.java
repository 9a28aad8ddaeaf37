package org.varve.densities;

import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;
import org.varve.text.Numbers;

/** MCMCTree's S2N. */
@Component(service = DensityFamily.class)
public final class TwoSkewNormalsFamily extends Family {
    public TwoSkewNormalsFamily() {
        super(
                "S2N",
                "A mixture of two skew normals; the weight is the first one's.",
                Stream.of("weight", "location1", "scale1", "shape1", "location2", "scale2", "shape2")
                        .map(DensityParameter::number)
                        .toArray(DensityParameter[]::new));
    }

    @Override
    public Density create(DensityArguments arguments) {
        double weight = arguments.number("weight");
        if (weight < 0 || weight > 1) {
            throw new InputException("The weight is " + Numbers.exact(weight) + ".", "Give one from 0 to 1.");
        }
        return new Mixture(List.of(
                new Density.Part(weight, SkewNormal.from(arguments, "1")),
                new Density.Part(1 - weight, SkewNormal.from(arguments, "2"))));
    }
}
