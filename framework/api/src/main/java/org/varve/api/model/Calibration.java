package org.varve.api.model;

import java.util.List;
import java.util.Map;
import org.varve.api.Location;
import org.varve.api.density.Density;
import org.varve.api.density.Range;

/**
 * A density on the age of one node.
 *
 * @param ancestor the node, on any topology
 * @param expression the density as a user would write it
 * @param bounds the fossil minimum and maximum if they are given, or else the density's 2.5% and 97.5% points
 * @param fossils one per part of a mixture of first records; otherwise one
 */
public record Calibration(
        String clade, Ancestor ancestor, Density density, String expression, Range bounds, List<Fossil> fossils) {

    /**
     * One row of a calibration table, or one label in a tree.
     *
     * @param notes the row's other columns
     */
    public record Fossil(Location location, String expression, Map<String, String> notes) {}

    public boolean stem() {
        return ancestor.stem();
    }

    public Location location() {
        return fossils.get(0).location();
    }

    /** The log density at an age. A density that breaks its contract there fails the job, by name. */
    public double logDensity(double age) {
        double logDensity = density.logDensity(age);
        if (!(logDensity < Double.POSITIVE_INFINITY)) {
            throw new IllegalStateException("The density " + expression + " (" + location() + ") gave " + logDensity
                    + " at the age " + age + ".");
        }
        return logDensity;
    }

    /** The clade's name, marked if its stem is meant. */
    public String label() {
        return stem() ? clade + " (stem)" : clade;
    }

    /** The same clade with another density. */
    public Calibration with(Density other, String otherExpression) {
        return new Calibration(clade, ancestor, other, otherExpression, bounds, fossils.subList(0, 1));
    }
}
