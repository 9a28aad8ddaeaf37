package org.varve.api.model;

import org.varve.phylo.SitePatterns;

/** Sites that share a substitution model, and the index of their clock. Taxa are in the topology's order. */
public record Partition(String name, SitePatterns patterns, SiteModel model, int clock) {
    public Partition {
        patterns = patterns.given(model.ascertainment());
    }
}
