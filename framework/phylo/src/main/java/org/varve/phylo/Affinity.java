package org.varve.phylo;

import java.util.BitSet;
import java.util.Locale;

/**
 * The clade within which a fossil lies. Only the backbone's taxa delimit it, so other fossils may lie on either side.
 *
 * @param members taxa of the backbone; the set is shared, and never written
 */
public record Affinity(int taxon, String clade, BitSet members, Part part) {
    /** Where in the clade. */
    public enum Part {
        /** Descended from the members' common ancestor. */
        CROWN,
        /** Closer to the members than to any other taxon of the backbone, but not in their crown. */
        STEM,
        /** Either. */
        TOTAL;

        public boolean allows(boolean inCrown, boolean onStem) {
            return (inCrown && this != STEM) || (onStem && this != CROWN);
        }
    }

    /** As in "the stem of Ursinae". */
    public String text() {
        return (part == Part.TOTAL ? "" : "the " + part.name().toLowerCase(Locale.ROOT) + " of ") + clade;
    }
}
