package org.varve.densities;

import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;
import org.varve.api.density.Range;

/** MCMCTree's B. */
@Component(service = DensityFamily.class)
public final class BoundsFamily extends Family {
    public BoundsFamily() {
        super(
                "B",
                "MCMCTree's soft bounds: flat between them, with these probabilities outside.",
                DensityParameter.number("min"),
                DensityParameter.number("max"),
                tailParameter("left"),
                tailParameter("right"));
    }

    @Override
    public Density create(DensityArguments arguments) {
        Range bounds = bounds(arguments);
        double left = tail(arguments, "left");
        double right = tail(arguments, "right");
        if (left + right >= 1) {
            throw new InputException(
                    "The two tails leave no probability between the bounds.", "Give tails that sum to less than 1.");
        }
        if (bounds.min() < 0) {
            throw new InputException(
                    "The minimum is below 0.", "Ages count back from the present, so give positive ones.");
        }
        // No age is below 0, so a minimum of 0 has no tail.
        return new SoftBounds(bounds.min(), bounds.max(), bounds.min() == 0 ? 0 : left, right);
    }
}
