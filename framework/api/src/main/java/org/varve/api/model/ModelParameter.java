package org.varve.api.model;

import java.util.List;

/**
 * One parameter of a model, with its prior.
 *
 * @param name unique within the model
 * @param columns the name of each component in a trace
 */
public record ModelParameter(String name, List<String> columns, Domain domain, double timePower, Prior prior) {
    public int size() {
        return columns.size();
    }

    public boolean isFree() {
        return !(prior instanceof Prior.Fixed);
    }
}
