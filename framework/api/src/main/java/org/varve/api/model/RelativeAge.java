package org.varve.api.model;

import org.varve.api.Location;
import org.varve.phylo.OrderedTrees;
import org.varve.phylo.PermittedTrees;

/** One node is older than another, as a gene transfer or a symbiosis shows. The prior is 0 wherever it is not. */
public record RelativeAge(Node older, Node younger, Location location) {
    /** The crown or the stem of a named clade. */
    public record Node(String clade, Ancestor ancestor) {
        /** The clade's name, marked if its stem is meant. */
        public String label() {
            return ancestor.stem() ? clade + " (stem)" : clade;
        }

        private PermittedTrees.Bound unbounded() {
            return new PermittedTrees.Bound(ancestor.taxa(), ancestor.stem(), 0, Double.POSITIVE_INFINITY);
        }
    }

    public String label() {
        return older.label() + " older than " + younger.label();
    }

    /** What it asks of a topology. */
    public OrderedTrees.Pair pair() {
        return new OrderedTrees.Pair(older.unbounded(), younger.unbounded());
    }
}
