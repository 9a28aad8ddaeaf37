package org.varve.api.model;

import java.util.BitSet;
import org.varve.phylo.Topology;

/** A node that every topology has: the common ancestor of some taxa or, for a stem, its parent. */
public record Ancestor(BitSet taxa, boolean stem) {
    /** The common ancestor of all that descend from a node. */
    public static Ancestor of(Topology topology, int node) {
        return new Ancestor(topology.clade(node), false);
    }

    /** Whether it is the root of every tree on so many taxa. */
    public boolean isAlwaysRoot(int tips) {
        return taxa.cardinality() == (stem ? tips - 1 : tips);
    }

    /** The node, or -1 for the stem of the root. */
    public int in(Topology topology) {
        int crown = topology.commonAncestor(taxa);
        return stem ? topology.parent(crown) : crown;
    }
}
