package org.varve.api.model;

import java.util.List;
import java.util.stream.Stream;

/**
 * One or more clocks of one kind on the same tree. Each parameter has one component per clock.
 *
 * @param rate the mean rates
 */
public record Clocks(ClockModel model, ModelParameter rate, List<ModelParameter> parameters) {
    public int count() {
        return rate.size();
    }

    /** The rate, and then the others. */
    public List<ModelParameter> allParameters() {
        return Stream.concat(Stream.of(rate), parameters.stream()).toList();
    }
}
