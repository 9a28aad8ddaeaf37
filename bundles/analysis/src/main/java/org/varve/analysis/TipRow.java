package org.varve.analysis;

import java.util.Optional;
import org.varve.api.Location;
import org.varve.api.density.Density;
import org.varve.api.density.Range;
import org.varve.phylo.Affinity;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/**
 * One row of a table of tips, checked but not yet matched to the taxa.
 *
 * @param clade as it is written; empty if the row has none
 */
record TipRow(String taxon, Age age, String clade, Affinity.Part part, String site, Location location) {
    /** An age as {@link Tip} has it. */
    record Age(Range range, Optional<Density> density, String expression) {
        static Age known(double age) {
            return new Age(new Range(age, age), Optional.empty(), Numbers.exact(age));
        }
    }

    String label() {
        return "The tip " + Spelling.quote(taxon);
    }
}
