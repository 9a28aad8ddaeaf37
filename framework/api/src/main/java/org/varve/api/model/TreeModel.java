package org.varve.api.model;

import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.varve.phylo.Constraint;
import org.varve.phylo.ConstraintMatcher;
import org.varve.phylo.IndexedTree;
import org.varve.phylo.PermittedTrees;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;

/**
 * The one description of a posterior over topologies.
 *
 * @param example a topology that the constraint permits
 * @param fixed whether it is the only one
 */
public record TreeModel(Topology example, boolean fixed, Constraint constraint, Branches branches, SequenceData data) {
    public Taxa taxa() {
        return example.taxa();
    }

    public int tips() {
        return example.tips();
    }

    public boolean isDated() {
        return branches instanceof Branches.Dated;
    }

    public @Nullable Clocks clocks() {
        return branches instanceof Branches.Dated dated ? dated.clocks() : null;
    }

    public List<Partition> partitions() {
        return data.partitions();
    }

    public boolean isPriorOnly() {
        return !(data instanceof SequenceData.Alignments alignments) || alignments.use() == SequenceData.Use.IGNORED;
    }

    /** Every parameter, fixed ones included, in the order in which a draw holds their components. */
    public List<ModelParameter> parameters() {
        return branches instanceof Branches.Dated dated
                ? new DatingModel(dated.example(), dated.clocks(), data).parameters()
                : data.parameters();
    }

    /** The prior on topologies and branches alone. */
    public TreeModel withoutSequences() {
        return new TreeModel(
                example,
                fixed,
                constraint,
                branches instanceof Branches.Dated dated
                        ? new Branches.Dated(dated.example(), dated.calibrated(), null)
                        : branches,
                new SequenceData.None());
    }

    /** A random permitted topology that also obeys another constraint; empty if none is found. */
    public Optional<Topology> permitted(Constraint more, RandomGenerator random) {
        if (fixed) {
            return Optional.of(example)
                    .filter(only -> new ConstraintMatcher(more, tips(), isDated())
                            .matches(IndexedTree.of(only, new double[only.nodes()])));
        }
        return PermittedTrees.find(
                constraint.and(more),
                taxa(),
                isDated(),
                branches instanceof Branches.Dated dated ? dated.bounds() : List.of(),
                random);
    }

    /** The same model under one more constraint, which {@code permitted} obeys. */
    public TreeModel given(Constraint more, Topology permitted) {
        return new TreeModel(permitted, fixed, constraint.and(more), branches, data);
    }
}
