package org.varve.likelihood.beagle;

import java.util.HashMap;
import java.util.Map;
import org.varve.phylo.SitePatterns;

/** Gives each kernel its place in a batch: with others that need like buffers, if they are shared, and else alone. */
final class Batches {
    /** BEAGLE's GPU code takes partitions only with so many states. */
    private static final int SHARED_STATES = 4;

    private final int resource;
    private final boolean shared;
    private final Map<Buffers, Batch> latest = new HashMap<>();

    Batches(int resource, boolean shared) {
        this.resource = resource;
        this.shared = shared;
    }

    /** A place with the first buffers, which may grow to the largest. */
    synchronized Batch.Member place(SitePatterns patterns, Buffers first, Buffers largest) {
        if (!shared || first.states() != SHARED_STATES) {
            return new Batch(resource, first).add(patterns);
        }
        long numbers = (long) largest.all() * largest.states() * largest.categories();
        Batch batch = latest.get(largest);
        if (batch == null || !batch.hasRoom(patterns, numbers)) {
            batch = new Batch(resource, first);
            latest.put(largest, batch);
        }
        return batch.add(patterns);
    }
}
