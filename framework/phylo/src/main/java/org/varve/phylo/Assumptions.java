package org.varve.phylo;

import java.util.BitSet;
import java.util.List;

/**
 * What an alignment's file says about the use of its matrix, which still holds every site and taxon.
 *
 * @param partition the division of the sites that the file puts in force; empty if there is none
 * @param codonPositions the columns at first, second and third positions; empty if the file gives no reading frame
 * @param sourceColumns of a part of a mixed matrix, which columns of the whole it has; otherwise empty
 */
public record Assumptions(
        BitSet excludedSites,
        List<String> excludedTaxa,
        List<Subset> partition,
        List<BitSet> codonPositions,
        BitSet sourceColumns) {
    public Assumptions(
            BitSet excludedSites, List<String> excludedTaxa, List<Subset> partition, List<BitSet> codonPositions) {
        this(excludedSites, excludedTaxa, partition, codonPositions, new BitSet());
    }

    public static Assumptions none() {
        return dividing(List.of(), List.of());
    }

    /** Assumptions that exclude nothing. */
    public static Assumptions dividing(List<Subset> partition, List<BitSet> codonPositions) {
        return new Assumptions(new BitSet(), List.of(), partition, codonPositions);
    }
}
