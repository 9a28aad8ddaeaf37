package org.varve.api.model;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.varve.phylo.Topology;

/**
 * The one description of a posterior on a fixed topology.
 *
 * @param clocks null when there are no sequences
 */
public record DatingModel(Chronology chronology, @Nullable Clocks clocks, SequenceData data) {
    public Topology topology() {
        return chronology.topology();
    }

    public int clockCount() {
        return clocks == null ? 0 : clocks.count();
    }

    public List<Partition> partitions() {
        return data.partitions();
    }

    public boolean uses(SequenceData.Use use) {
        return data instanceof SequenceData.Alignments alignments && alignments.use() == use;
    }

    public boolean isPriorOnly() {
        return data instanceof SequenceData.None || uses(SequenceData.Use.IGNORED);
    }

    /** Whether the likelihood of alignments is ever computed. */
    public boolean needsBackend() {
        return uses(SequenceData.Use.EXACT) || uses(SequenceData.Use.APPROXIMATE);
    }

    /** Every parameter, fixed ones included, in the order in which a draw holds their components. */
    public List<ModelParameter> parameters() {
        List<ModelParameter> all = new ArrayList<>(chronology.parameters());
        if (clocks != null) {
            all.add(clocks.rate());
            all.addAll(clocks.parameters());
        }
        all.addAll(data.parameters());
        return all;
    }
}
