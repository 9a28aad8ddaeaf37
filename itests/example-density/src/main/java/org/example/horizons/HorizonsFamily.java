package org.example.horizons;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.density.Density;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;
import org.varve.api.density.Range;

/** A clade's origin, from fossil horizons that fall uniformly over its range (Strauss and Sadler 1989). */
@Component
public final class HorizonsFamily implements DensityFamily {
    @Override
    public String name() {
        return "horizons";
    }

    @Override
    public String description() {
        return "The origin of a clade with so many fossil horizons, from its oldest to its youngest.";
    }

    @Override
    public List<DensityParameter> parameters() {
        return List.of(
                DensityParameter.number("oldest"),
                DensityParameter.number("count"),
                DensityParameter.number("youngest", 0));
    }

    @Override
    public Density create(DensityArguments arguments) {
        Origin origin = new Origin(arguments.number("oldest"), arguments.number("youngest"), arguments.number("count"));
        if (origin.count < 2 || origin.oldest <= origin.youngest) {
            throw new InputException("The horizons span no time.", "Give a count of 2 or more, and the oldest first.");
        }
        return origin;
    }

    /** A gap of a times the known range has the tail probability (1 + a)^(1 - count). */
    private record Origin(double oldest, double youngest, double count) implements Density {
        @Override
        public double logDensity(double age) {
            double range = oldest - youngest;
            return age < oldest
                    ? Double.NEGATIVE_INFINITY
                    : Math.log((count - 1) / range) - count * Math.log((age - youngest) / range);
        }

        @Override
        public Range support() {
            return new Range(oldest, Double.POSITIVE_INFINITY);
        }
    }
}
