package org.varve.analysis;

import java.util.BitSet;
import java.util.Map;
import org.varve.analysis.expression.DensityBuilder;
import org.varve.api.Location;
import org.varve.text.Spelling;

/**
 * One row of a calibration table, checked but not yet placed on a tree.
 *
 * @param taxa empty for the root
 * @param wholeClade whether the taxa are all the clade's members, rather than some whose ancestor is meant
 * @param weight NaN if the row has none
 */
record FossilRow(
        String clade,
        BitSet taxa,
        boolean wholeClade,
        boolean stem,
        double weight,
        DensityBuilder.Built density,
        Location location,
        Map<String, String> notes) {
    FossilRow on(BitSet members) {
        return new FossilRow(clade, members, wholeClade, stem, weight, density, location, notes);
    }

    String label() {
        return Spelling.quote(clade);
    }
}
