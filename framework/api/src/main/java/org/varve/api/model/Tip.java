package org.varve.api.model;

import java.util.Optional;
import org.varve.api.Location;
import org.varve.api.density.Density;
import org.varve.api.density.Range;
import org.varve.phylo.Affinity;

/**
 * One row of the table of tips: a taxon that is not of today, or that has no characters.
 *
 * @param range the ages that a start may give it; a point if its age is known
 * @param density empty if its age is known
 * @param expression its age as a user would write it
 * @param site empty if it has none. The tips of a site have one age and the same density, which counts once.
 */
public record Tip(
        int taxon,
        Range range,
        Optional<Density> density,
        String expression,
        String site,
        Optional<Affinity> affinity,
        Location location) {
    public boolean isLiving() {
        return range.max() == 0;
    }
}
