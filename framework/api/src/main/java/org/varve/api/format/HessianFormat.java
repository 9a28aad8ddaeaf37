package org.varve.api.format;

import java.util.List;
import org.varve.api.Source;
import org.varve.api.likelihood.BranchHessian;
import org.varve.phylo.Topology;

/** A format for likelihood approximations that another program fitted. */
public interface HessianFormat extends Format {
    /** Reads one expansion per locus. */
    List<BranchHessian> read(Source source);

    /** The same, for a format whose branches may follow the order of the tree that is to be dated. */
    default List<BranchHessian> read(Source source, Topology dated) {
        return read(source);
    }
}
