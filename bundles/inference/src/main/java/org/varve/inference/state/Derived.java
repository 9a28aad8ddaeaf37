package org.varve.inference.state;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Something made from a few of a state's values, and made again only when they differ. */
public final class Derived<T> {
    private final int[] indices;
    private final double[] last;
    private final Function<double[], T> maker;
    private @Nullable T made;

    public Derived(int[] indices, Function<double[], T> maker) {
        this.indices = indices;
        this.maker = maker;
        last = new double[indices.length];
    }

    public T of(double[] values) {
        boolean same = true;
        for (int i = 0; i < indices.length; i++) {
            same &= last[i] == values[indices[i]];
            last[i] = values[indices[i]];
        }
        if (!same || made == null) {
            made = maker.apply(last.clone());
        }
        return made;
    }
}
