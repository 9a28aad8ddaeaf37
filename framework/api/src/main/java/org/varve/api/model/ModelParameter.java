package org.varve.api.model;

import java.util.Collections;
import java.util.List;
import org.varve.api.density.Density;

/**
 * One parameter of a model, with its prior.
 *
 * @param name unique within the model
 * @param columns the name of each component in a trace
 */
public record ModelParameter(String name, List<String> columns, Domain domain, double timePower, Prior prior) {
    /** Each component's density, if they are independent, and otherwise none. */
    public List<Density> densities() {
        return prior instanceof Prior.Independent each
                ? Collections.nCopies(size(), each.density())
                : prior instanceof Prior.Separate own ? own.densities() : List.of();
    }

    public int size() {
        return columns.size();
    }

    public boolean isFree() {
        return !(prior instanceof Prior.Fixed);
    }
}
