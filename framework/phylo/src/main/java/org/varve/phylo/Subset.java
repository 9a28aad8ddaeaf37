package org.varve.phylo;

import java.util.BitSet;

/**
 * One part of a partition of sites.
 *
 * @param file the alignment whose columns are meant, as a partition file names it; empty if it names none
 * @param sites columns, counted from 0
 * @param model in IQ-TREE's notation; empty if none is given
 */
public record Subset(String name, String file, BitSet sites, String model) {
    public Subset(String name, BitSet sites) {
        this(name, "", sites, "");
    }
}
