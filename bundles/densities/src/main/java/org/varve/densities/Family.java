package org.varve.densities;

import java.util.List;
import org.varve.api.InputException;
import org.varve.api.density.DensityArguments;
import org.varve.api.density.DensityFamily;
import org.varve.api.density.DensityParameter;
import org.varve.api.density.Range;
import org.varve.text.Numbers;

/** What every family here has in common: a name, a sentence and a list of parameters. */
abstract class Family implements DensityFamily {
    static final double LOG_ROOT_TWO_PI = 0.5 * Math.log(2 * Math.PI);
    static final DensityParameter OFFSET = DensityParameter.number("offset", 0);

    private static final double USUAL_TAIL = 0.025;
    private static final double HARD_TAIL = 1e-100;

    private final String name;
    private final String description;
    private final List<DensityParameter> parameters;

    Family(String name, String description, DensityParameter... parameters) {
        this.name = name;
        this.description = description;
        this.parameters = List.of(parameters);
    }

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final String description() {
        return description;
    }

    @Override
    public final List<DensityParameter> parameters() {
        return parameters;
    }

    static DensityParameter tailParameter(String name) {
        return DensityParameter.number(name, USUAL_TAIL);
    }

    /** The probability beyond a soft bound. MCMCTree's users write 1e-300 for a hard one. */
    static double tail(DensityArguments arguments, String name) {
        double tail = arguments.number(name);
        if (tail < 0 || tail >= 1) {
            throw new InputException(
                    "The tail probability " + name + " is " + Numbers.exact(tail) + ".",
                    "Give one from 0 (a hard bound) to below 1.");
        }
        return tail < HARD_TAIL ? 0 : tail;
    }

    static Range bounds(DensityArguments arguments) {
        double min = arguments.number("min");
        double max = arguments.number("max");
        if (min >= max) {
            throw new InputException(
                    "The minimum " + Numbers.exact(min) + (min > max ? " exceeds" : " equals") + " the maximum "
                            + Numbers.exact(max) + ".",
                    "Give the younger bound as the minimum, and an older one as the maximum.");
        }
        return new Range(min, max);
    }

    /** A rate that is given either itself or as its inverse. */
    static double rate(DensityArguments arguments, String inverse) {
        if (arguments.has("rate") == arguments.has(inverse)) {
            throw new InputException(
                    "Exactly one of rate and " + inverse + " is needed.", "Give either rate= or " + inverse + "=.");
        }
        return arguments.has("rate") ? arguments.positive("rate") : 1 / arguments.positive(inverse);
    }
}
