package org.varve.api.model;

import java.util.BitSet;
import org.varve.phylo.SitePatterns;

/** Sites that share a substitution model, and the index of their clock. Taxa are in the topology's order. */
public record Partition(String name, SitePatterns patterns, SiteModel model, int clock) {
    public Partition {
        patterns = patterns.given(model.ascertainment());
    }

    /** The same partition on fewer taxa, which must include all that have data in it. */
    public Partition on(BitSet taxa) {
        return new Partition(name, patterns.on(taxa), model, clock);
    }
}
