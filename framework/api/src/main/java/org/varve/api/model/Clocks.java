package org.varve.api.model;

import java.util.List;

/**
 * One or more clocks of one kind on the same tree. Each parameter has one component per clock.
 *
 * @param rate the mean rates
 */
public record Clocks(ClockModel model, ModelParameter rate, List<ModelParameter> parameters) {
    public int count() {
        return rate.size();
    }
}
