package org.varve.likelihood.beagle;

import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** A request's result, which is worked out when it is first read, and then holds nothing else. */
final class Answer implements DoubleSupplier {
    private @Nullable DoubleSupplier source;
    private double value;

    Answer(DoubleSupplier source) {
        this.source = source;
    }

    @Override
    public double getAsDouble() {
        if (source != null) {
            value = source.getAsDouble();
            source = null;
        }
        return value;
    }
}
