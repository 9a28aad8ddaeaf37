package org.varve.api.model;

import java.util.List;
import java.util.Map;
import org.varve.api.Location;
import org.varve.api.density.Density;

/**
 * A density on the age of one node.
 *
 * @param expression the density as a user would write it
 * @param fossils one per part of a mixture of first records; otherwise one
 */
public record Calibration(
        String clade, boolean stem, int node, Density density, String expression, List<Fossil> fossils) {

    /**
     * One row of a calibration table, or one label in a tree.
     *
     * @param notes the row's other columns
     */
    public record Fossil(Location location, String expression, Map<String, String> notes) {}

    public Location location() {
        return fossils.get(0).location();
    }

    /** The clade's name, marked if its stem is meant. */
    public String label() {
        return stem ? clade + " (stem)" : clade;
    }
}
